#include "assertions/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "assertions/checks.hpp"
#include "assertions/replayed.hpp"
#include "assertions/upstream_doubt.hpp"

namespace faultdrill {
namespace {

/// A phase whose fault was never met by the tool's traffic, or nothing. One that ran again on a fresh stack counts
/// once.
std::string_view unfired_phase(const Trial& trial) {
  std::map<std::string_view, bool> fired;
  for (const Call* call : trial.calls()) {
    const Phase* phase = call->intent->phase;
    if (call->intent->is_guard() || is_switched_off(trial.index().history(), *call)) continue;
    if (phase && phase->has_fault()) fired[phase->started->name] |= met_fault(*call);
  }
  for (const Intent* intent : trial.set_aside()) {
    if (!intent->is_guard() && intent->phase && intent->phase->has_fault())
      fired.emplace(intent->phase->started->name, false);
  }
  const auto unfired = std::ranges::find_if(fired, [](const auto& entry) { return !entry.second; });
  return unfired == fired.end() ? "" : unfired->first;
}

/// A trial, with the grounds for doubt that all its checks share.
struct Hearing {
  Trial trial;
  size_t untied = std::ranges::count(trial.index().untied(), trial.tool().name,
                                     [](const Attempt* attempt) { return attempt->request->tool; });
  std::string_view unfired = unfired_phase(trial);
};

/// Why a pass cannot be trusted, or nothing.
std::string reason_for_doubt(const Hearing& hearing, const Judgement& judgement, const Check& check) {
  if (judgement.end != RunEnd::complete) return "the run was cut short";
  if (!judgement.reason.empty()) return judgement.reason;
  const Trial& trial = hearing.trial;
  if (hearing.untied > 0) {
    return fmt::format("{} could not be tied to a call; {}", counted(hearing.untied, "attempt"),
                       trial.info().recording ? "alike calls overlap, and the stack does not pass traceparent on"
                                              : "put {{token}} in an argument that reaches the backend");
  }
  if (check.basis != Basis::attempts && !trial.set_aside().empty())
    return "the stack answered recorded calls from memory; give the tool arguments with {{token}}";
  const std::string_view phase = check.basis == Basis::breaker ? "" : hearing.unfired;
  return phase.empty() ? "" : fmt::format("the fault never fired in the phase \"{}\"", phase);
}

CheckResult run_check(const Check& check, const Hearing& hearing, const Judgement& judgement) {
  const Trial& trial = hearing.trial;
  CheckResult result{.summary = std::string(why_skipped(check, trial.info(), trial.tool()))};
  if (result.summary.empty()) result = check.judge(trial);
  std::string doubt = result.verdict == Verdict::skipped ? "" : reason_for_doubt(hearing, judgement, check);
  // A call whose attempts went untied looks like one that was rejected.
  // In a replay, it may also have had only some of them tied.
  const bool may_be_misled = trial.index().untied().empty()
                                 ? check.basis != Basis::attempts && !trial.set_aside().empty()
                                 : check.basis != Basis::attempts || trial.info().recording;
  if (!doubt.empty() && (result.verdict != Verdict::fail || may_be_misled)) {
    result.verdict = Verdict::inconclusive;
    result.summary = std::move(doubt);
    result.findings.clear();
    result.weight = 0;
    result.is_within_noise = false;
    if (!trial.index().untied().empty()) result.passes = 0;
  }
  doubt = upstream_doubt(trial.index().history(), check.name, trial.tool().name, result.verdict);
  if (!doubt.empty()) result = {.verdict = Verdict::inconclusive, .summary = std::move(doubt)};
  result.name = check.name;
  result.tool = trial.tool().name;
  for (const KnownFailure& known : trial.info().known) {
    if (known.check == result.name && known.tool == result.tool) result.known = known.reason;
  }
  return result;
}

std::vector<const ToolInfo*> tools_on_trial(const Index& index) {
  const RunInfo& info = index.history().info();
  if (const ToolInfo* own = index.history().find_tool(info.tool)) return {own};
  std::set<const ToolInfo*> called;
  for (const Intent& intent : index.intents()) {
    if (!intent.is_guard()) called.insert(intent.tool);
  }
  return {called.begin(), called.end()};
}

void add_figures(Judgement& judgement, const Index& index) {
  const RunInfo& info = index.history().info();
  if (std::ranges::count(info.figures, Figures::signals) > 0) {
    judgement.signals = signals_of(index);
    judgement.failed_intents = failed_intents_of(index);
  }
  if (std::ranges::count(info.figures, Figures::load) > 0) judgement.load = load_of(index);
  judgement.open_loop = open_loop_of(index);
  const ToolInfo* tool = index.history().find_tool(info.tool);
  if (tool && tool->promises.breaker && judges_a_breaker(info)) judgement.breaker = breaker_changes_of(index, *tool);
}

}  // namespace

Judgement judge(const History& history, const std::vector<std::string>& only, bool with_chart) {
  const RunEnded ended =
      history.end() ? *history.end() : RunEnded{.state = RunEnd::interrupted, .reason = "the history was cut short"};
  Judgement judgement{.info = history.info(),
                      .end = ended.state,
                      .reason = std::string(ended.reason),
                      .elapsed = ended.elapsed,
                      .simulated = history.last_time(),
                      .notes = describe_unrouted(history)};
  judgement.clock.real_time = ended.real_time;
  for (const ClockSkipped& skip : history.all<ClockSkipped>()) judgement.clock.skipped += skip.by;
  for (const ClockHeld& held : history.all<ClockHeld>()) judgement.clock.held[std::string(held.cause)] += held.by;
  const Index index(history);
  judgement.replayed = replayed_calls(history);
  if (std::string note = describe_unarrived(index); !note.empty()) judgement.notes.push_back(std::move(note));
  std::vector<Hearing> hearings;
  if (ended.state != RunEnd::skipped) {
    for (Trial& trial : Trial::of_each(index, tools_on_trial(index))) hearings.push_back({std::move(trial)});
  }
  for (const std::string& name : history.info().checks) {
    if (!only.empty() && std::ranges::count(only, name) == 0) continue;
    const Check* check = find_check(name);
    if (ended.state == RunEnd::skipped) {
      judgement.checks.push_back({name, history.info().tool, Verdict::skipped, judgement.reason});
    } else if (!check || hearings.empty()) {
      judgement.checks.push_back(
          {name, "", Verdict::inconclusive, check ? "no call was made" : "this release has no such check"});
    } else {
      for (const Hearing& hearing : hearings) judgement.checks.push_back(run_check(*check, hearing, judgement));
    }
  }
  if (ended.state == RunEnd::interrupted || ended.state == RunEnd::error) judgement.verdict = Verdict::inconclusive;
  for (const CheckResult& result : judgement.checks)
    judgement.verdict = worse(judgement.verdict, result.is_accepted() ? Verdict::pass : result.verdict);
  add_figures(judgement, index);
  if (with_chart) judgement.chart = chart_of(index);
  return judgement;
}

std::vector<std::string> describe_unrouted(const History& history) {
  constexpr size_t kMostShown = 3;
  std::vector<std::string> lines;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const RequestArrived& request : history.all<RequestArrived>()) {
    if (request.role != Role::unrouted || lines.size() == kMostShown ||
        !seen.emplace(request.method, request.note).second)
      continue;
    std::string path(path_of(request.target));
    if (request.intent != 0) replace_all(path, history.all<IntentMade>()[request.intent - 1].token, "{{token}}");
    lines.push_back(fmt::format("no route took {} {}, so it {}; the nearest is {}", request.method, path,
                                request.upstream ? "was passed on with no fault" : "got 404", request.note));
  }
  return lines;
}

}  // namespace faultdrill
