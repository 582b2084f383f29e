#include "runner/inspect/retry_after.hpp"

#include <fmt/format.h>

namespace faultdrill::inspect {
namespace {

constexpr Duration kLongestSkipped = 1h;
constexpr Duration kLongestInRealTime = 12s;

Duration unit_of(RetryAfterForm form) { return form == RetryAfterForm::ms ? 10ms : 1000ms; }
Duration rounded_up(Duration wait, Duration unit) { return (wait + unit - 1us) / unit * unit; }

bool waited(const SeenCall& call) {
  return !call.waits.empty() && call.waits.front() >= scaled(call.attempts.front().told, 0.99) - 30ms;
}

/// Nothing if the call does not show it.
std::optional<Heed> heed_of(const SeenCall& call, Duration own_wait, bool retries_unasked) {
  if (call.waits.empty())
    return retries_unasked && !call.masked && call.attempts.size() == 1 ? std::optional(Heed::gives_up) : std::nullopt;
  if (!waited(call)) return Heed::ignores;
  return call.waits.front() - call.noise > own_wait ? std::optional(Heed::waits) : std::nullopt;
}

void note_cap(const SeenCall& over, Duration kept, Duration refused, RetryAfterUse& use) {
  const bool is_clamped = !over.waits.empty() && over.waits.front() > scaled(kept, 0.95);
  if (is_clamped) {
    use.cap = between(over.waits.front() - over.noise, over.waits.front() + 2ms, over.waits.front());
  } else {
    use.cap = between(kept, refused, kept);
    use.beyond_cap = over.waits.empty() ? Heed::gives_up : Heed::ignores;
  }
}

/// Raises `kept.wait` to the longest that the stack waits out.
Task<> find_cap(Isolation& isolation, HonouredWait& kept, RetryAfterUse& use) {
  const Duration longest = isolation.lab().skips_time() ? kLongestSkipped : kLongestInRealTime;
  const Duration unit = unit_of(kept.form);
  Duration refused = kForever;
  while (kept.wait < longest && refused - kept.wait > std::max(unit, std::min<Duration>(kept.wait / 100, 1s))) {
    use.cap = refused == kForever ? not_seen_within(to_seconds(kept.wait)) : use.cap;
    HonouredWait asked = kept;
    asked.wait = refused == kForever ? std::min(longest, 8 * kept.wait) : rounded_up((kept.wait + refused) / 2, unit);
    const SeenCall call = co_await isolation.call(asked.step());
    if (!call.answered || (call.masked && call.waits.empty())) co_return;
    if (waited(call)) {
      kept = asked;
      if (refused != kForever) use.cap = between(kept.wait, refused, kept.wait);
      continue;
    }
    refused = asked.wait;
    note_cap(call, kept.wait, refused, use);
    if (use.beyond_cap == Heed::waits) co_return;
  }
  if (refused == kForever) use.cap = not_seen_within(to_seconds(kept.wait));
}

}  // namespace

std::string HonouredWait::step(Duration delay) const {
  return fmt::format("{{status: {}, delay: {}, retry_after: {{wait: {}, as: {}}}}}", status, to_literal(delay),
                     to_literal(wait), name_of(form));
}

Task<std::optional<HonouredWait>> study_retry_after(Isolation& isolation, const Survey& survey, Retries& retries) {
  Duration own_wait{};
  if (retries.backoff) own_wait = retries.backoff->waits.front().second;
  std::optional<HonouredWait> kept;
  // The later a form comes, the finer its steps, and so the better for finding the cap.
  for (const RetryAfterForm form : {RetryAfterForm::date, RetryAfterForm::seconds, RetryAfterForm::ms}) {
    for (const char* status : {"503", "429"}) {
      const HonouredWait asked{status, form, rounded_up(scaled(own_wait, 1.25) + 300ms, unit_of(form))};
      const SeenCall call = co_await isolation.call(asked.step());
      const std::optional<Heed> heed = heed_of(call, own_wait, survey.at(status).attempts.size() > 1);
      if (!heed) continue;
      Heed& worst = retries.retry_after.forms[form];
      worst = std::max(worst, *heed);
      if (heed == Heed::waits) kept = asked;
    }
  }
  if (kept) co_await find_cap(isolation, *kept, retries.retry_after);
  co_return kept;
}

}  // namespace faultdrill::inspect
