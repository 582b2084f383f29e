#include "scenarios/phase.hpp"

namespace faultdrill {
namespace {

enum class Switch : uint8_t { disable, enable };
constexpr auto names_of(Switch /*tag*/) { return name_list("disable", "enable"); }

enum class Since : uint8_t { now, last_attempt };
constexpr auto names_of(Since /*tag*/) { return name_list("now", "last-attempt"); }

PhasePlan read_phase(const Node& node) {
  const Fields fields(node, kPhaseFields);
  PhasePlan plan{.script = read_script_fields(fields, Script::Per::intent), .faulted_tools = fields.items("on")};
  fields.read("restart", plan.restart, read_flag);
  fields.read("backend", plan.backend, std::identity());
  fields.read("backend", plan.script.backend, read_text);
  fields.read("refuse", plan.refuse, read_flag);
  fields.read("release", plan.release, read_flag);
  fields.read("drain", plan.drain, read_flag);
  fields.read("kill_switch", plan.enable, [](const Node& way) { return read_enum<Switch>(way) == Switch::enable; });
  fields.read("wait", plan.wait, read_duration);
  plan.from_last_attempt = fields.get("since", read_enum<Since>) == Since::last_attempt;
  fields.read("traffic", plan.traffic, read_traffic);
  if (plan.refuse && plan.script.backend == kFirstBackend)
    fields.require("backend").fail("a backend that refuses is never reached", "name it");

  const std::string fault = plan.fault();
  plan.name = fields.get("name", read_text).value_or(fault.empty() ? "healthy" : fault);
  return plan;
}

}  // namespace

const FieldTable kPhaseFields{
    "a phase",
    joined_fields(
        {{{"name", kScalar, "What reports call it. Default: its fault."},
          {"when", kScalar, "A promise without which the phase is left out."},
          {"each", kScalar | kList, "Repeats the phase for each of these values, as {{each}}."},
          {"restart", kScalar, "true: start the stack afresh first."}},
         script_fields(),
         {{"on", kScalar | kList, "The tools or effects whose routes are faulted. Default: the scenario's own tool."},
          {"backend", kScalar, "The one backend that is faulted, or first-reached. Default: all."},
          {"refuse", kScalar, "true: connections are refused."},
          {"release", kScalar, "true: end the waits of held requests. A delay is over; a drip or a hang is reset."},
          {"drain", kScalar, "true: wait until background calls have ended."},
          {"kill_switch", kScalar, "disable or enable: run that promised command."},
          {"wait", kScalar, "Time before the traffic."},
          {"since", kScalar,
           "last-attempt: wait, and the traffic's \"for\", count from the last call that reached the backend."},
          {"traffic", kScalar | kTable, "The calls. {} is one intent.", &kTrafficFields}}})};

std::vector<PhasePlan> plan_phases_regardless(const Node& node, const ScenarioFacts& facts) {
  const Fields fields(node, kPhaseFields);
  if (const Node* when = fields.find("when"); when && std::ranges::count(promise_names(), when->text) == 0) {
    when->fail("unknown promise", suggestion(when->text, promise_names()));
  }
  if (!fields.find("each")) return {read_phase(with_values(node, facts, nullptr))};
  std::vector<PhasePlan> plans;
  for (const Node& each : with_values(fields.require("each"), facts, nullptr).as_list())
    plans.push_back(read_phase(with_values(node, facts, &each)));
  return plans;
}

std::vector<PhasePlan> plan_phases(const Node& node, const ScenarioFacts& facts) {
  const Node* when = node.find("when");
  return when && !facts.promises.makes(when->text) ? std::vector<PhasePlan>() : plan_phases_regardless(node, facts);
}

}  // namespace faultdrill
