#include "reports/html_charts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

#include "reports/markup.hpp"

namespace faultdrill {
namespace {

using Row = Chart::Row;

constexpr int kPhaseNames = 22;
constexpr int kRowHeight = 16;
constexpr int kLaneGap = 14;
constexpr int kLaneNames = -196;

struct LaneRows {
  Lane lane;
  std::string_view name;
  std::vector<Row> rows;
};
const std::array<LaneRows, 3> kLanes{{{Lane::agent, "Agent", {Row::succeeded, Row::failed, Row::rejected}},
                                      {Lane::backend, "Attempts", {Row::answered, Row::faulted, Row::other}},
                                      {Lane::ledger, "Commits", {Row::commit}}}};
constexpr auto kRowNames = name_list("succeeded", "failed", "rejected", "succeeded", "failed", "other", "applied");
constexpr auto kRowTones = name_list("good", "bad", "shed", "good", "bad", "aside", "commit");

std::string label(std::string_view style, double x, double y, std::string_view text) {
  return fmt::format(R"(<text class="{}" x="{:.0f}" y="{:.0f}">{}</text>)", style, x, y, escaped(text));
}

struct Box {
  double x;
  double y;
  double width;
  double height;
};

std::string rectangle(std::string_view style, Box box, std::string_view tip) {
  return fmt::format(
      R"(<rect class="{}" x="{:.5g}" y="{:.4g}" width="{:.4g}" height="{:.4g}"><title>{}</title></rect>)", style, box.x,
      box.y, box.width, box.height, escaped(tip));
}

std::string tick(double x, int y, std::string_view text) {
  return fmt::format(R"(<path class="rule" d="M{:.0f} {}v5"/>)", x, y) + label("tick", x, y + 17, text);
}

std::string svg(std::string_view style, std::string_view about, int bottom, const std::string& inside) {
  return fmt::format(R"(<svg class="{0}" role="img" aria-label="{1}" viewBox="-200 0 {2} {3}">{4})"
                     R"(<path class="rule" d="M0 {5}h{6}"/></svg>)"
                     "\n",
                     style, about, Chart::kColumns + 230, bottom + 24, inside, bottom, Chart::kColumns);
}

std::string phase_bands(const Chart& chart, int bottom, const auto& place) {
  constexpr double kLetterWidth = 6.6;
  std::string out;
  for (const Chart::Stretch& phase : chart.phases) {
    const double from = place(phase.from);
    const double width = place(phase.to) - from;
    const bool is_healthy = phase.fault.empty();
    out += rectangle(is_healthy ? "phase" : "phase fault", {from, 0, width, static_cast<double>(bottom)},
                     fmt::format("{}: {}", phase.name, is_healthy ? "healthy" : phase.fault));
    const auto room = static_cast<size_t>(width / kLetterWidth);
    if (room >= 6)
      out += label("name", from + 5, 15, shortened(phase.name, phase.name.size() < room ? room : room - 3));
  }
  return out;
}

std::string row_bars(const Chart& chart, Row row, int top) {
  const auto place = static_cast<size_t>(row);
  std::string out = label("row", -8, top + 10, fmt::format("{} {}", chart.count(row), kRowNames[place]));
  for (const Chart::Bar& bar : chart.rows[place]) {
    const std::string more = bar.count > 1 ? fmt::format(" (and {} more)", bar.count - 1) : "";
    out += rectangle(kRowTones[place], {1.0 * bar.from, 1.0 * top, 1.0 * (bar.to - bar.from), kRowHeight - 4},
                     fmt::format("{:.3f} s: {}{}", to_seconds(bar.t), bar.text, more));
  }
  return out;
}

std::string pin(const Chart& chart, std::string_view name, const Moment& moment, int top, int height) {
  return fmt::format(R"(<path class="pin" id="{}" d="M{} {}l-5 -8h10l-5 8v{}"><title>{:.3f} s: {}</title></path>)",
                     pin_id(name, moment), chart.column_of(moment.t), top - 2, height, to_seconds(moment.t),
                     escaped(moment.text));
}

/// Enough decimals to tell one tick from the next.
std::string seconds(Time time, Duration step) {
  return fmt::format("{:.{}f} s", to_seconds(time), step < 10ms ? 3 : step < 100ms ? 2 : step < 10s ? 1 : 0);
}

std::string load_legend(const Chart& chart) {
  std::string out = label("lane", kLaneNames, 15, "Load per " + describe(chart.bucket_length));
  double top = kPhaseNames + 8;
  for (const auto& [tone, name] : {std::pair("good", "calls succeeded"),
                                   {"bad", "calls failed"},
                                   {"shed", "calls rejected"},
                                   {"line", "attempts"}}) {
    out += rectangle(tone, {kLaneNames, top, 10, 10}, name) + label("name", kLaneNames + 16, top + 9, name);
    top += 18;
  }
  return out;
}

}  // namespace

std::string pin_id(std::string_view timeline, const Moment& moment) {
  return fmt::format("{}-line-{}", timeline, moment.line);
}

std::string timeline_svg(const Chart& chart, std::string_view name, const Evidence& pinned) {
  if (chart.columns.empty()) return "";
  std::string lanes;
  std::set<uint32_t> lines{0};
  int bottom = kPhaseNames;
  for (const auto& [lane, title, rows] : kLanes) {
    const int top = bottom + kLaneGap;
    lanes += fmt::format(R"(<path class="rule" d="M{} {}H{}"/>)", kLaneNames, bottom, Chart::kColumns) +
             label("lane", kLaneNames, top + 10, title);
    bottom = top;
    for (const Row row : rows) {
      if (chart.count(row) > 0) lanes += row_bars(chart, row, std::exchange(bottom, bottom + kRowHeight));
    }
    bottom = std::max(bottom, top + kRowHeight) + 2;
    for (const Moment& moment : pinned) {
      const bool is_here = moment.lane == lane || moment.lane == Lane::harness;
      if (is_here && lines.insert(moment.line).second) lanes += pin(chart, name, moment, top, bottom - top);
    }
  }
  constexpr int kTickEvery = Chart::kColumns / 8;
  Duration step = kForever;
  for (int column = kTickEvery; column < Chart::kColumns; column += kTickEvery)
    step = std::min(step, chart.columns[column] - chart.columns[column - kTickEvery]);
  for (int column = 0; column <= Chart::kColumns; column += kTickEvery)
    lanes += tick(column, bottom, seconds(chart.columns[std::min(column, Chart::kColumns - 1)], step));
  return svg("timeline", "Timeline of calls, attempts and commits", bottom,
             phase_bands(chart, bottom, [&](Time time) { return chart.column_of(time); }) + lanes);
}

std::string load_svg(const Chart& chart) {
  constexpr int kBottom = 130;
  size_t most = 1;
  for (const Chart::Bucket& bucket : chart.buckets)
    most = std::max({most, bucket.attempts, bucket.succeeded + bucket.failed + bucket.rejected});
  const double unit = (kBottom - kPhaseNames - 4) / static_cast<double>(most);
  const double width = Chart::kColumns / static_cast<double>(chart.buckets.size());
  const auto place = [&](Time time) {
    return width * to_seconds(time - chart.columns.front()) / to_seconds(chart.bucket_length);
  };
  std::string out = phase_bands(chart, kBottom, place) + load_legend(chart) +
                    label("row", -8, kPhaseNames + 8, std::to_string(most)) + label("row", -8, kBottom, "0");
  std::string line = fmt::format("M0 {}", kBottom);
  Time from = chart.columns.front();
  for (size_t position = 0; position < chart.buckets.size(); ++position, from += chart.bucket_length) {
    const auto& [succeeded, failed, rejected, attempts] = chart.buckets[position];
    const std::string tip =
        fmt::format("{}: {} succeeded, {} failed, {} rejected; {}", seconds(from, chart.bucket_length), succeeded,
                    failed, rejected, counted(attempts, "attempt"));
    double top = kBottom;
    for (const auto& [tone, count] : {std::pair("good", succeeded), {"bad", failed}, {"shed", rejected}}) {
      const double height = unit * static_cast<double>(count);
      top -= height;
      if (count > 0) out += rectangle(tone, {place(from) + 0.5, top, width - 1, height}, tip);
    }
    line += fmt::format("V{:.1f}H{:.1f}", kBottom - unit * static_cast<double>(attempts), place(from) + width);
    if (position % 10 == 0) out += tick(place(from), kBottom, seconds(from, chart.bucket_length * 10));
  }
  return svg("load", "Load and outcomes over time", kBottom, out + fmt::format(R"(<path class="line" d="{}"/>)", line));
}

}  // namespace faultdrill
