#include "reports/coverage.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace faultdrill {
namespace {

using Object = nlohmann::ordered_json;

template <typename Number>
Number total(const Exploration& exploration, Number DepthCoverage::* count) {
  Number sum = 0;
  for (const ToolCoverage& tool : exploration.tools) {
    for (const DepthCoverage& depth : tool.depths) sum += depth.*count;
  }
  return sum;
}

std::string claim_of(const Exploration& exploration) {
  const size_t exhaustive = exploration.exhaustive_depth;
  if (exhaustive == 0) return "not even every single fault";
  std::string claim = fmt::format("exhaustive to depth {}: every sequence that the stack retries into", exhaustive);
  if (exploration.merged_depth > exhaustive) {
    claim += fmt::format("; to depth {}, every fault after each kind of beginning that it treats alike",
                         exploration.merged_depth);
  }
  return claim;
}

std::string gaps_of(const Exploration& exploration) {
  const size_t depth = exploration.tools.front().depths.size();
  std::vector<std::string> gaps;
  if (total(exploration, &DepthCoverage::left) > 0)
    gaps.push_back(fmt::format("the rest of depth {}, where it was cut off", exploration.merged_depth + 1));
  if (const size_t merged = total(exploration, &DepthCoverage::merged))
    gaps.push_back(counted(merged, "merged sequence"));
  if (const size_t unmet = total(exploration, &DepthCoverage::unmet))
    gaps.push_back(fmt::format("the last fault of {} in which the stack gave up early", counted(unmet, "case")));
  gaps.push_back(fmt::format("most sequences longer than {}, and most ways for calls to overlap", depth));
  return join(gaps, "; ");
}

std::string effort_of(const Exploration& exploration) {
  constexpr auto kEndings =
      name_list("", ", until the time was up", ", the most allowed", ", until it was interrupted");
  size_t longer = 0;
  size_t overlapping = 0;
  for (const ToolCoverage& tool : exploration.tools) {
    longer += tool.longer;
    overlapping += tool.overlapping;
  }
  return fmt::format("{} in {}{}; {} of them longer sequences, and {} overlapping calls",
                     counted(exploration.cases, "case"), describe(exploration.elapsed),
                     kEndings[static_cast<size_t>(exploration.ended_by)], longer, overlapping);
}

Object tool_json(const ToolCoverage& tool) {
  Object json{{"tool", tool.tool},
              {"faults", tool.faults},
              {"longer", tool.longer},
              {"overlapping", tool.overlapping},
              {"depths", Object::array()}};
  for (const DepthCoverage& depth : tool.depths) {
    json["depths"].push_back({{"depth", json["depths"].size() + 1},
                              {"possible", static_cast<uint64_t>(depth.possible)},
                              {"tried", depth.tried},
                              {"merged", depth.merged},
                              {"left", depth.left},
                              {"unmet", depth.unmet}});
  }
  return json;
}

}  // namespace

Pairs coverage_statement(const Exploration& exploration) {
  Pairs lines{
      {"ran", effort_of(exploration)}, {"covered", claim_of(exploration)}, {"not covered", gaps_of(exploration)}};
  for (const Unconfirmed& each : exploration.unconfirmed) {
    lines.push_back({"unconfirmed", fmt::format("{} on {}, in {} but not on a fresh stack: {}, after {}",
                                                each.check.empty() ? "a crash" : each.check, each.tool,
                                                counted(each.cases, "case"), each.observed, each.faults)});
  }
  return lines;
}

Rows coverage_rows(const Exploration& exploration) {
  Rows rows{{"tool", "depth", "possible", "tried", "merged", "cut off"}};
  for (const ToolCoverage& tool : exploration.tools) {
    for (size_t place = 0; place < tool.depths.size(); ++place) {
      const DepthCoverage& depth = tool.depths[place];
      rows.push_back({place == 0 ? tool.tool : "", std::to_string(place + 1), fmt::format("{:.0f}", depth.possible),
                      std::to_string(depth.tried), std::to_string(depth.merged), std::to_string(depth.left)});
    }
  }
  return rows;
}

std::string terminal_coverage(const Report& report, const Style& style) {
  if (!report.exploration()) return "";
  const Exploration& exploration = *report.exploration();
  std::string out;
  for (const FoundScenario& found : exploration.found) {
    out += style.bold(printable(found.file)) + (found.is_saved ? "\n" : " (not saved; --out DIR saves it)\n");
    for (const std::string_view line : split(trim(found.text), '\n')) out += "  " + printable(line) + "\n";
    out += "\n";
  }
  out += style.bold("coverage") + "\n" + table(coverage_rows(exploration), "  ");
  for (const auto& [label, text] : coverage_statement(exploration))
    out += wrapped(fmt::format("  {:<13}", label), text);
  return out + "\n";
}

Object coverage_json(const Exploration& exploration) {
  Object json{{"exhaustive_depth", exploration.exhaustive_depth},
              {"merged_depth", exploration.merged_depth},
              {"ended_by", name_of(exploration.ended_by)},
              {"cases", exploration.cases},
              {"stack_starts", exploration.starts},
              {"elapsed_s", to_seconds(exploration.elapsed)},
              {"tools", Object::array()},
              {"found", Object::array()},
              {"unconfirmed", Object::array()}};
  for (const ToolCoverage& tool : exploration.tools) json["tools"].push_back(tool_json(tool));
  for (const FoundScenario& found : exploration.found) {
    json["found"].push_back({{"file", found.file},
                             {"saved", found.is_saved},
                             {"tools", found.tools},
                             {"checks", found.checks},
                             {"steps", found.steps},
                             {"text", found.text}});
  }
  for (const Unconfirmed& each : exploration.unconfirmed) {
    json["unconfirmed"].push_back({{"check", each.check},
                                   {"tool", each.tool},
                                   {"faults", each.faults},
                                   {"observed", each.observed},
                                   {"cases", each.cases}});
  }
  return json;
}

}  // namespace faultdrill
