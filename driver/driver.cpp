#include "driver/driver.hpp"

#include <nlohmann/json.hpp>

#include "common/history/markers.hpp"
#include "driver/agent_rule.hpp"

namespace faultdrill {
namespace {

constexpr size_t kExcerpt = 400;

/// Long enough past the deadline that a miss is beyond doubt.
Duration patience_for(Duration deadline) { return scaled(deadline, 1.1) + 1500ms; }

std::string without_token(std::string text, const Tokens& tokens) {
  replace_all(text, tokens.uuid, "");
  replace_all(text, tokens.word, "");
  replace_all(text, tokens.number, "");
  return text;
}

std::string_view token_of(const ToolOptions& tool, const Tokens& tokens) {
  if (tool.recorded || !tool.has_token()) return tokens.trace_id;
  return tool.uses("token") ? tokens.word : tool.uses("uuid") ? tokens.uuid : tokens.number;
}

void describe_recorded(IntentMade& made, const RecordedCall& call, const Secrets& secrets) {
  constexpr size_t kLongestKept = 64 << 10;
  made.recorded = call.number;
  made.conversation = call.conversation;
  made.repeat = call.is_repeat;
  // Arguments with a part taken out would replay as another call.
  if (call.arguments.size() <= kLongestKept && secrets.excerpt(call.arguments, kLongestKept) == call.arguments)
    made.arguments = call.arguments;
}

}  // namespace

Task<Driver::Result> Driver::pursue(const ToolOptions& tool, Manner manner) {
  const Id intent = intents_.add(tool.info.name, tool.uses("number"));
  const Tokens& tokens = intents_[intent].tokens;
  IntentMade made{.id = intent, .tool = tool.info.name, .token = token_of(tool, tokens), .purpose = manner.purpose};
  if (tool.recorded) describe_recorded(made, *tool.recorded, secrets_);
  recorder_.record(made);
  if (manner.on_intent) manner.on_intent(intent);

  const auto turn = co_await connection_->begin_turn(tool, tokens);
  const Time turn_deadline = loop_.now() + tool.info.promises.deadline;
  for (int steps = 1;; ++steps) {
    Result result = co_await call(tool, intent, manner);
    const auto reason = reason_to_stop(result, tool.info.promises.steps - steps, turn_deadline - loop_.now());
    if (reason && manner.agent) {
      recorder_.record(TurnEnded{.intent = intent, .reason = *reason});
      result.looped = reason == TurnEnd::step_limit;
    }
    // A model that is given the prompt again calls again, in any scenario.
    if (reason || !(manner.agent || result.then == Reply::Then::program_starts_over)) {
      if (turn) co_await turn->finish();
      co_return result;
    }
    manner.scheduled.reset();
    if (result.stated_wait) co_await sleep_for(loop_, *result.stated_wait);
  }
}

Task<Driver::Result> Driver::call(const ToolOptions& tool, Id intent, const Manner& manner) {
  const Id id = ++calls_;
  const size_t attempts_before = intents_[intent].attempts;
  if (tool.recorded) {
    intents_.recorded_call_began(intent, parse_json(tool.recorded->arguments));
  } else {
    intents_.call_began(intent);
  }
  recorder_.record(
      CallSent{.id = id,
               .intent = intent,
               .behind = manner.scheduled ? std::max<Duration>(loop_.now() - *manner.scheduled, 1us) : 0s});
  Reply reply = co_await await_reply(tool, intent, manner);
  if (reply.outcome == Outcome::unclear)
    reply.outcome = reader_.read(id, without_token(reply.text.substr(0, kMostMatched), intents_[intent].tokens));
  Result result = record(id, intent, reply);
  intents_.call_ended(intent, loop_.now(), result.succeeded);
  result.attempts = intents_[intent].attempts - attempts_before;
  if (result.attempts > 0) last_reached_ = loop_.now();
  co_return result;
}

Task<Reply> Driver::await_reply(const ToolOptions& tool, Id intent, const Manner& manner) {
  const Promises& promises = tool.info.promises;
  const Time start = loop_.now();
  const Time give_up = start + manner.cancel_after.value_or(patience_for(promises.deadline));
  // A call that retries without end has shown all that it will.
  const size_t runaway = intents_[intent].attempts + 200 + 10 * static_cast<size_t>(promises.attempts);
  Task<Reply> calling = connection_->call(tool, intents_[intent].tokens);
  // Seldom, since each look splits a wait that the clock could have jumped at once.
  for (Duration watched = 250ms; loop_.now() < give_up && intents_[intent].attempts < runaway;
       watched += std::max<Duration>(watched, 15s)) {
    co_await wait_for(loop_, calling, std::min(give_up, start + watched));
    if (!calling.running()) co_return calling.result();
  }
  co_return Reply{manner.cancel_after ? Outcome::cancelled : Outcome::no_answer};
}

Driver::Result Driver::record(Id call, Id intent, const Reply& reply) {
  const std::string whole = reply.text + "\n" + reply.details;
  const bool is_success = reply.outcome == Outcome::success;
  const Meaning meaning = meanings_.of(whole, is_success, intents_[intent].tokens);
  Result result{.intent = intent,
                .outcome = reply.outcome,
                .succeeded = is_success && !meaning.says_failure,
                .do_not_retry = meaning.do_not_retry,
                .stated_wait = meaning.stated_wait,
                .status = reply.status,
                .excerpt = secrets_.excerpt(trim(reply.text), kExcerpt),
                .then = reply.then};
  const std::string markers = find_markers(whole);
  const bool has_text = !reply.text.empty() || reply.status != 0;
  recorder_.record(
      CallEnded{.call = call,
                .outcome = reply.outcome,
                .status = reply.status,
                .says_failure = meaning.says_failure,
                .do_not_retry = result.do_not_retry,
                .unknown_outcome = meaning.unknown_outcome,
                .fallback = meaning.fallback,
                .has_retry_after = reply.has_retry_after,
                .markers = markers,
                .shape = secrets_.digest(without_token(has_text ? reply.text : whole, intents_[intent].tokens)),
                .text = result.excerpt});
  return result;
}

}  // namespace faultdrill
