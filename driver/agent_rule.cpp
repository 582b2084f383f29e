#include "driver/agent_rule.hpp"

namespace faultdrill {

std::optional<TurnEnd> reason_to_stop(const Driver::Result& result, int steps_left, Duration time_left) {
  if (result.succeeded) return TurnEnd::succeeded;
  if (result.outcome == Outcome::no_answer || result.outcome == Outcome::cancelled) return TurnEnd::no_answer;
  if (result.then == Reply::Then::program_stops) return TurnEnd::program_stopped;
  if (result.do_not_retry) return TurnEnd::told_to_stop;
  if (result.outcome == Outcome::unclear) return TurnEnd::unclear;
  if (result.stated_wait && *result.stated_wait > std::max<Duration>(time_left, 0s)) return TurnEnd::wait_too_long;
  if (steps_left == 0) return TurnEnd::step_limit;
  return std::nullopt;
}

}  // namespace faultdrill
