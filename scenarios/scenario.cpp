#include "scenarios/scenario.hpp"

namespace faultdrill {
namespace {

std::vector<std::string> read_known(const Node& node, const std::vector<std::string>& known, const std::string& kind) {
  std::vector<std::string> names;
  for (const Node& item : node.as_list()) {
    const std::string name = lower(read_text(item));
    if (std::ranges::count(known, name) == 0)
      item.fail(std::string("unknown ").append(kind).append(" \"").append(name) += '"', suggestion(name, known));
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace

const FieldTable kScenarioFields{
    "a scenario",
    {
        {"name", kScalar, "Default: the file's name."},
        {"about", kScalar, "One line on what it provokes."},
        {"tools", kScalar | kList,
         "Names, effects or all: it runs once for each such tool. Default: all, unless all its traffic names tools."},
        {"needs", kScalar | kList, "Promises without which it is skipped."},
        {"isolate", kScalar, "true: a healthy call follows each intent, and the stack starts afresh if that fails."},
        {"phases", kList, "What happens, in order.", &kPhaseFields},
        {"watch", kScalar, "How long to watch for late attempts at the end. Default: 2s, or more after long backoff."},
        {"checks", kScalar | kList, "The checks that judge it."},
        {"figures", kScalar | kList, "What to report beside them: signals for each phase, load over time."},
    }};

std::vector<PhasePlan> Scenario::outline(const Promises& promises) const {
  std::vector<PhasePlan> plans;
  for (const Node& phase : phases) std::ranges::move(plan_phases(phase, {promises}), std::back_inserter(plans));
  return plans;
}

Scenario read_scenario(const Node& root, const std::vector<std::string>& known_checks) {
  const Fields fields(root, kScenarioFields);
  const Source& source = *root.where.source;
  Scenario scenario{.name = std::filesystem::path(source.name).stem(),
                    .text = source.text,
                    .tools = fields.items("tools"),
                    .checks = read_known(fields.require("checks"), known_checks, "check"),
                    .phases = fields.require("phases").items};
  fields.read("name", scenario.name, read_text);
  fields.read("about", scenario.about, read_text);
  fields.read("needs", scenario.needs, [](const Node& needs) { return read_known(needs, promise_names(), "promise"); });
  fields.read("isolate", scenario.isolate, read_flag);
  fields.read("watch", scenario.watch, read_duration);
  fields.read("figures", scenario.figures, read_enums<Figures>);

  const Promises defaults{.retry_on = {"503"}};
  bool has_traffic = false;
  for (const Node& phase : scenario.phases) {
    for (const PhasePlan& plan : plan_phases_regardless(phase, {defaults})) {
      if (!plan.traffic) continue;
      has_traffic = true;
      scenario.plays_recording |= plan.traffic->recorded;
      if (plan.traffic->tools.empty() && scenario.tools.empty()) scenario.tools = {scalar_node("all")};
      if (scenario.isolate &&
          (plan.traffic->concurrency > 1 || plan.traffic->rate || plan.traffic->background || plan.traffic->recorded)) {
        phase.fail("an isolated scenario makes one call at a time", "remove isolate, or make this traffic sequential");
      }
    }
  }
  if (!has_traffic) fields.require("phases").key_where.fail("no phase has traffic", "add traffic: {} for one call");
  if (scenario.checks.empty()) fields.require("checks").fail("there is no check to judge it");
  return scenario;
}

std::vector<const ToolOptions*> select_tools(const std::vector<Node>& wanted, const StackFile& stack,
                                             const ToolOptions* own) {
  std::vector<const ToolOptions*> selected;
  const std::vector<std::string> names = stack.tool_names();
  for (const Node& node : wanted) {
    const std::string word = read_text(node);
    // The catalog says "read" and means the effect, even if a tool has that name.
    const auto effect = enum_named<Effect>(word);
    if (!effect && word != "all" && word != "others" && std::ranges::count(names, word) == 0) {
      node.fail(stack.path + " has no such tool", suggestion(word, names));
    }
    for (const ToolOptions& tool : stack.tools) {
      const bool matches = effect ? tool.info.effect == *effect
                                  : word == "all" || word == tool.info.name || (word == "others" && &tool != own);
      if (matches && std::ranges::count(selected, &tool) == 0) selected.push_back(&tool);
    }
  }
  return selected;
}

}  // namespace faultdrill
