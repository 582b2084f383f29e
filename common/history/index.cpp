#include "common/history/index.hpp"

#include <algorithm>
#include <unordered_set>

namespace faultdrill {

std::string Attempt::failure_kind() const {
  if (answered()) return has_success_status() ? "" : std::to_string(status());
  const bool stack_gave_up = !response || response->ending == Ending::client_left || settled() < end();
  return stack_gave_up ? "timeout" : "reset";
}

Time Attempt::settled() const { return call ? std::clamp(call->end(), start(), end()) : end(); }

bool Call::has_successful_attempt() const { return std::ranges::any_of(attempts, &Attempt::succeeded); }

Attempts Intent::commits() const {
  Attempts committed;
  for (const Call* call : calls) std::ranges::copy_if(call->attempts, std::back_inserter(committed), &Attempt::commit);
  return committed;
}

Index::Index(const History& history) : history_(history) {
  for (const PhaseStarted& started : history.all<PhaseStarted>()) {
    if (!phases_.empty()) phases_.back().end = started.t;
    phases_.push_back({&started});
  }
  add_intents();
  for (const CallSent& sent : history.all<CallSent>()) {
    Intent& intent = intents_[sent.intent - 1];
    intent.calls.push_back(&calls_.emplace_back(Call{.sent = &sent, .intent = &intent}));
  }
  for (const CallEnded& ended : history.all<CallEnded>()) calls_[ended.call - 1].ended = &ended;
  add_requests();
  set_aside_background_requests();
  for (Call& call : calls_) call.is_faulted = std::ranges::any_of(call.attempts, &Attempt::faulted);
}

void Index::add_intents() {
  const auto& launches = history_.all<StackStarted>();
  size_t phases_begun = 0;
  size_t launch = 0;
  for (const IntentMade& made : history_.all<IntentMade>()) {
    while (phases_begun < phases_.size() && phases_[phases_begun].started->line < made.line) ++phases_begun;
    while (launch < launches.size() && launches[launch].line < made.line) ++launch;
    Phase* phase = phases_begun == 0 ? nullptr : &phases_[phases_begun - 1];
    intents_.push_back({.made = &made, .tool = history_.find_tool(made.tool), .phase = phase, .launch = launch});
    if (phase && made.purpose == Purpose::traffic) phase->intents.push_back(&intents_.back());
  }
  for (const TurnEnded& turn : history_.all<TurnEnded>()) intents_[turn.intent - 1].turn = &turn;
}

void Index::add_requests() {
  for (const RequestArrived& request : history_.all<RequestArrived>()) {
    Attempt& attempt = requests_.emplace_back(Attempt{&request});
    if (request.intent != 0) {
      Intent& intent = intents_[request.intent - 1];
      const auto later =
          std::ranges::upper_bound(intent.calls, request.line, {}, [](const Call* call) { return call->sent->line; });
      if (later != intent.calls.begin()) attempt.call = *std::prev(later);
      if (request.role == Role::lookup) intent.lookups.push_back(&attempt);
      if (request.role == Role::unrouted) intent.unrouted.push_back(&attempt);
    }
    if (request.role != Role::attempt) continue;
    (attempt.call ? calls_[attempt.call->sent->id - 1].attempts : untied_).push_back(&attempt);
  }
  for (const ResponseEnded& response : history_.all<ResponseEnded>())
    requests_[response.request - 1].response = &response;
  for (const Committed& commit : history_.all<Committed>()) requests_[commit.request - 1].commit = &commit;
}

// A health check may use a tool's route. Where that tool's attempts carry their token, a request with neither a token
// nor the path of one of them is not the tool's.
void Index::set_aside_background_requests() {
  const auto is_guess = [](const Attempt& attempt) {
    const Tie tie = attempt.request->tie;
    return attempt.request->role == Role::attempt && (tie == Tie::none || tie == Tie::alone);
  };
  if (intents_.empty()) return untied_.clear();
  if (std::ranges::none_of(requests_, is_guess)) return;
  std::unordered_set<std::string_view> tools_with_tokens;
  std::unordered_set<std::string_view> paths;
  std::unordered_set<const Call*> recognised;
  for (const Attempt& attempt : requests_) {
    if (attempt.request->role != Role::attempt || is_guess(attempt)) continue;
    tools_with_tokens.insert(attempt.request->tool);
    paths.insert(attempt.path());
    recognised.insert(attempt.call);
  }
  const auto is_background = [&](const Attempt* attempt) {
    if (attempt->request->line < intents_.front().made->line) return true;
    // A recorded call has no token, and the stack may change its values beyond recognition.
    const Call* call = attempt->call;
    if (call && call->intent->made->recorded != 0 && !recognised.contains(call)) return false;
    return is_guess(*attempt) && tools_with_tokens.contains(attempt->request->tool) && !paths.contains(attempt->path());
  };
  std::erase_if(untied_, is_background);
  for (Call& call : calls_) std::erase_if(call.attempts, is_background);
}

}  // namespace faultdrill
