#include "assertions/chart.hpp"

#include <fmt/format.h>

#include <cmath>

#include "assertions/timeline.hpp"

namespace faultdrill {
namespace {

using Row = Chart::Row;

std::vector<Time> event_times(const Index& index) {
  std::vector<Time> times;
  for (const Call& call : index.calls()) times.insert(times.end(), {call.start(), call.end()});
  for (const Attempt& attempt : index.requests())
    times.insert(times.end(), {attempt.start(), attempt.end(), attempt.commit ? attempt.commit->t : kForever});
  if (times.empty()) return times;
  for (const Phase& phase : index.phases()) times.push_back(phase.started->t);
  std::ranges::replace(times, kForever, index.history().last_time());
  times.push_back(index.history().last_time() + 1ms);
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

/// A gap is as wide as the log of its length: a retry after 1 ms and a wait of a minute must both be visible.
std::vector<Time> spread_over_columns(const std::vector<Time>& times) {
  std::vector<double> places{0};
  for (size_t next = 1; next < times.size(); ++next)
    places.push_back(places.back() + 1 + std::log1p(to_seconds(times[next] - times[next - 1]) * 200));
  std::vector<Time> columns;
  for (int column = 0; column < Chart::kColumns; ++column) {
    const double place = places.back() * column / Chart::kColumns;
    const size_t next = std::ranges::upper_bound(places, place) - places.begin();
    const double share = (place - places[next - 1]) / (places[next] - places[next - 1]);
    columns.push_back(times[next - 1] + scaled(times[next] - times[next - 1], share));
  }
  return columns;
}

/// Each row's events must come in order of time. `describe` is called only for the first of a bar.
void add_bar(Chart& chart, Row row, Time from, Time to, const auto& describe) {
  constexpr int kNarrowest = 2;
  std::vector<Chart::Bar>& bars = chart.rows[static_cast<size_t>(row)];
  const int first = chart.column_of(from);
  const int last = std::max(chart.column_of(to), first + kNarrowest);
  if (bars.empty() || first > bars.back().to) return bars.push_back({first, last, 1, from, describe()});
  bars.back().to = std::max(bars.back().to, last);
  ++bars.back().count;
}

Duration round_bucket_length(Duration span) {
  constexpr int kMostBuckets = 100;
  for (Duration decade = 1ms;; decade *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (span / (decade * factor) < kMostBuckets) return decade * factor;
    }
  }
}

Chart::Bucket& bucket_at(Chart& chart, Time time) {
  return chart.buckets[(time - chart.columns.front()) / chart.bucket_length];
}

void add_call(Chart& chart, const Call& call) {
  Chart::Bucket& bucket = bucket_at(chart, call.start());
  const Row row = call.claims_success() ? Row::succeeded : call.rejected() ? Row::rejected : Row::failed;
  ++(row == Row::succeeded ? bucket.succeeded : row == Row::rejected ? bucket.rejected : bucket.failed);
  add_bar(chart, row, call.start(), call.end(), [&] {
    return fmt::format("call {} to {}: {}", call.sent->id, call.intent->made->tool, describe_answer(call));
  });
}

void add_request(Chart& chart, const Attempt& attempt) {
  const RequestArrived& request = *attempt.request;
  const bool is_attempt = request.role == Role::attempt;
  bucket_at(chart, request.t).attempts += is_attempt;
  const Row row = attempt.succeeded() ? Row::answered : Row::faulted;
  add_bar(chart, is_attempt ? row : Row::other, attempt.start(), attempt.settled(), [&] {
    return fmt::format("{} {} -> {}", request.method, shortened(request.target, 70), describe_response(attempt));
  });
}

}  // namespace

int Chart::column_of(Time time) const {
  return static_cast<int>(std::ranges::lower_bound(columns, time) - columns.begin());
}

size_t Chart::count(Row row) const {
  size_t total = 0;
  for (const Bar& bar : rows[static_cast<size_t>(row)]) total += bar.count;
  return total;
}

Chart chart_of(const Index& index) {
  const std::vector<Time> times = event_times(index);
  if (times.empty()) return {};
  const Duration span = times.back() - times.front();
  Chart chart{.columns = spread_over_columns(times), .bucket_length = round_bucket_length(span)};
  chart.buckets.resize(span / chart.bucket_length + 1);
  for (const Phase& phase : index.phases()) {
    chart.phases.push_back({phase.started->t, std::min(phase.end, times.back()), std::string(phase.started->name),
                            std::string(phase.started->fault)});
  }
  for (const Call& call : index.calls()) add_call(chart, call);
  for (const Attempt& attempt : index.requests()) add_request(chart, attempt);
  for (const Committed& commit : index.history().all<Committed>())
    add_bar(chart, Row::commit, commit.t, commit.t, [&] { return fmt::format("commit {}", commit.id); });
  return chart;
}

}  // namespace faultdrill
