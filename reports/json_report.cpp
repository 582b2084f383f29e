#include "reports/json_report.hpp"

#include <nlohmann/json.hpp>

#include "assertions/checks.hpp"
#include "reports/clock_use.hpp"
#include "reports/coverage.hpp"
#include "reports/model_lines.hpp"
#include "reports/replay_summary.hpp"
#include "reports/summary.hpp"

namespace faultdrill {
namespace {

using Object = nlohmann::ordered_json;
constexpr int kReportVersion = 1;

template <typename Items, typename Convert>
Object list_of(const Items& items, Convert convert) {
  Object list = Object::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Object moment_json(const Moment& moment) {
  return {{"t_s", to_seconds(moment.t)}, {"line", moment.line}, {"lane", name_of(moment.lane)}, {"text", moment.text}};
}

Object finding_json(const Finding& finding) {
  return {{"phase", finding.phase},
          {"expected", finding.expected},
          {"observed", finding.observed},
          {"times", finding.times},
          {"evidence", list_of(finding.evidence, moment_json)}};
}

Object entry_json(const CheckReport::Entry& entry) {
  const CheckResult& result = *entry.result;
  Object json{{"tool", result.tool},
              {"verdict", name_of(result.verdict)},
              {"summary", result.summary},
              {"findings", list_of(result.findings, finding_json)}};
  if (!result.known.empty()) json["known"] = result.known;
  return json;
}

Object check_json(const CheckReport& check) {
  Object json{{"name", check.name},
              {"verdict", name_of(check.verdict)},
              {"summary", check.first().summary},
              {"evidence", Object::array()}};
  if (check.verdict == Verdict::fail) {
    const Finding& finding = check.first().findings.front();
    json["evidence"] = list_of(finding.evidence, moment_json);
    json["expected"] = finding.expected;
    json["observed"] = finding.observed;
    json["fix"] = find_check(check.name)->usual_fix;
    json["rerun"] = rerun_command(check.entries.front());
  }
  if (check.standing() == Standing::known) json["known"] = check.first().known;
  json["tools"] = list_of(check.entries, entry_json);
  return json;
}

Object signals_json(const PhaseSignals& phase) {
  return {{"phase", phase.phase},
          {"calls", phase.calls},
          {"error_rate", phase.error_rate()},
          {"responses_429", phase.throttled},
          {"p95_latency_s", to_seconds(phase.p95)},
          {"loop_terminations", phase.loop_terminations},
          {"steps_per_turn", phase.steps_per_turn()},
          {"retries", phase.retries},
          {"fast_rejections", phase.fast_rejections},
          {"timeouts", phase.timeouts},
          {"fallbacks", phase.fallbacks},
          {"unresolved_writes", phase.unresolved_writes}};
}

Object failed_intent_json(const FailedIntent& intent) {
  return {{"phase", intent.phase},
          {"tool", intent.tool},
          {"token", intent.token},
          {"committed", intent.committed},
          {"answer", intent.answer}};
}

Object slice_json(const LoadSlice& slice) {
  return {{"t_s", to_seconds(slice.from)}, {"length_s", to_seconds(slice.lasts)}, {"phase", slice.phase},
          {"calls", slice.calls},          {"attempts", slice.attempts},          {"successes", slice.successes}};
}

Object open_loop_json(const OpenLoop& loop) {
  return {{"calls", loop.calls},
          {"succeeded", loop.succeeded},
          {"sent_per_s", loop.sent_per_second},
          {"latency_p50_s", to_seconds(loop.latency_p50)},
          {"latency_p99_s", to_seconds(loop.latency_p99)},
          {"lag_p99_s", to_seconds(loop.lag_p99)},
          {"lag_max_s", to_seconds(loop.lag_max)}};
}

Object change_json(const BreakerChange& change) {
  return {{"t_s", to_seconds(change.t)}, {"state", name_of(change.state)}};
}

Object clock_json(Duration simulated, Duration elapsed, const ClockUse& use) {
  Object json{{"simulated_s", to_seconds(simulated)},
              {"elapsed_s", to_seconds(elapsed)},
              {"skipped_s", to_seconds(use.skipped)},
              {"held_s", Object::object()}};
  for (const auto& [cause, time] : use.held) json["held_s"][cause] = to_seconds(time);
  if (!use.real_time.empty()) json["real_time"] = use.real_time;
  return json;
}

Object run_json(const Judgement* run) {
  Object json{{"tool", run->info.tool}, {"verdict", name_of(run->verdict)},
              {"seed", run->info.seed}, {"end", name_of(run->end)},
              {"reason", run->reason},  {"notes", run->notes}};
  json["clock"] = clock_json(run->simulated, run->elapsed, run->clock);
  if (!run->breaker.empty()) json["breaker"] = list_of(run->breaker, change_json);
  if (!run->load.empty()) json["load"] = list_of(run->load, slice_json);
  if (run->open_loop) json["open_loop"] = open_loop_json(*run->open_loop);
  if (!run->signals.empty()) {
    json["signals"] = list_of(run->signals, signals_json);
    json["failed_intents"] = list_of(run->failed_intents, failed_intent_json);
  }
  return json;
}

Object known_json(const KnownFailure& known) {
  return {{"check", known.check}, {"tool", known.tool}, {"reason", known.reason}};
}

Object scenario_json(const ScenarioReport& scenario) {
  return {{"name", scenario.name},
          {"verdict", name_of(scenario.verdict)},
          {"elapsed_s", to_seconds(scenario.elapsed)},
          {"simulated_s", to_seconds(scenario.simulated)},
          {"checks", list_of(scenario.checks, check_json)},
          {"runs", list_of(scenario.runs, run_json)}};
}

}  // namespace

std::string json_report(const Report& report) {
  Object json{{"version", kReportVersion},
              {"verdict", name_of(report.verdict())},
              {"seed", report.seed()},
              {"agent", "scripted"}};
  if (!report.error().empty()) json["error"] = report.error();
  if (const auto passing = known_but_passing(report); !passing.empty())
    json["known_but_passing"] = list_of(passing, known_json);
  if (const ModelInfo model = model_of(report); !model.empty()) {
    json["model"] = model_json(model);
    if (!model.policies.empty()) json["model"]["notice"] = model_lines(model).front().value;
  }
  if (const RecordingInfo* recording = recording_of(report)) {
    json["recording"] = recording_json(*recording);
    json["recording"]["replayed"] = replayed_counts(report);
  }
  json["clock"] = clock_json(simulated_time_of(report), report.elapsed(), clock_use_of(report));
  if (report.exploration()) json["coverage"] = coverage_json(*report.exploration());
  json["scenarios"] = list_of(report.scenarios(), scenario_json);
  return json.dump(2, ' ', false, Object::error_handler_t::replace) + "\n";
}

}  // namespace faultdrill
