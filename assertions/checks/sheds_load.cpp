#include <queue>

#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

struct Span {
  size_t first = 0;
  size_t last = 0;
  /// Requests beyond what the rate allows in that time.
  double excess = 0;
};

Span busiest_span(const std::vector<Time>& times, double per_second) {
  Span busiest;
  Span current;
  for (size_t next = 0; next < times.size(); ++next) {
    current.excess -= next == 0 ? 0 : per_second * to_seconds(times[next] - times[next - 1]);
    if (current.excess <= 0) current = {.first = next};
    current.last = next;
    current.excess += 1;
    if (current.excess > busiest.excess) busiest = current;
  }
  return busiest;
}

/// The most that were open at once. The backend sees an end a moment late, so a brief overlap does not count.
template <typename Item>
std::vector<const Item*> largest_overlap(const std::vector<const Item*>& items) {
  constexpr Duration kBrief = 20ms;
  std::priority_queue<Time, std::vector<Time>, std::greater<>> ends;
  size_t most = 0;
  Time when{};
  for (const Item* item : items) {
    ends.push(item->end() - kBrief);
    while (!ends.empty() && ends.top() <= item->start()) ends.pop();
    if (ends.size() > most) std::tie(most, when) = std::pair(ends.size(), item->start());
  }
  std::vector<const Item*> open;
  std::ranges::copy_if(items, std::back_inserter(open),
                       [&](const Item* item) { return item->start() <= when && item->end() - kBrief > when; });
  return open;
}

template <typename Item>
std::vector<Time> starts_of(const std::vector<const Item*>& items) {
  std::vector<Time> times;
  for (const Item* item : items) times.push_back(item->start());
  return times;
}

/// What was seen, if the load was enough to tell.
std::string judge_rate(Tally& tally, const Trial& trial, const Rate& rate, const Attempts& attempts) {
  const double burst = trial.promises().burst_allowed();
  const Span span = busiest_span(starts_of(attempts), rate.per_second());
  const Attempt& first = *attempts[span.first];
  const Attempt& last = *attempts[span.last];
  // Requests bunch up on their way when the machine is busy. Some limiters count the burst beyond the first request.
  const double allowed = burst + 1 + rate.per_second() * to_seconds(trial.noise(first.start(), last.start()) + 20ms);
  if (span.excess > allowed) {
    tally.fail(*last.call->intent,
               fmt::format("at most {} per {}, plus a burst of {}", rate.count, describe(rate.period), burst),
               fmt::format("{} requests reached the backend in {}", span.last - span.first + 1,
                           describe(last.start() - first.start())),
               [&] { return arrivals({&first, &last}); });
  }
  if (busiest_span(starts_of(trial.calls()), rate.per_second()).excess <= allowed) return "";
  return fmt::format("{} of {} reached the backend", attempts.size(), counted(trial.calls().size(), "call"));
}

std::string judge_concurrency(Tally& tally, const Trial& trial, int most, const Attempts& attempts) {
  const Attempts open = largest_overlap(attempts);
  if (std::ssize(open) > most) {
    tally.fail(*open.back()->call->intent, fmt::format("at most {} open at the backend", counted(most, "request")),
               fmt::format("{} requests were open at once", open.size()), [&] { return arrivals(open); });
  }
  const bool was_pressed = std::ssize(largest_overlap(trial.calls())) > most ||
                           (!open.empty() && std::ranges::any_of(trial.calls(), &Call::rejected));
  return was_pressed ? fmt::format("at most {} open at the backend", counted(open.size(), "request")) : "";
}

void judge_answers(Tally& tally, const Trial& trial) {
  for (const Phase& phase : trial.index().phases()) {
    Calls calls;
    for (const Intent* intent : phase.intents) calls.insert(calls.end(), intent->calls.begin(), intent->calls.end());
    const bool is_over = !calls.empty() && std::ranges::all_of(calls, &Call::ended);
    if (is_over && !phase.started->fails && std::ranges::none_of(calls, &Call::worked)) {
      tally.fail(*phase.intents.front(), "some calls succeed",
                 fmt::format("none of {} succeeded", counted(calls.size(), "call")), [&] { return overview(calls); });
    }
  }
  for (const Call* call : trial.calls()) {
    if (trial.info().protocol == Protocol::http && call->rejected() && !call->claims_success() &&
        !call->ended->has_retry_after) {
      tally.fail(*call, "a rejection says when to come back",
                 "a rejection with no Retry-After: " + shortened(describe_answer(*call), 40));
    }
  }
}

CheckResult judge_sheds_load(const Trial& trial) {
  Tally tally;
  Attempts attempts;
  for (const Call* call : trial.calls()) attempts.insert(attempts.end(), call->attempts.begin(), call->attempts.end());
  std::ranges::sort(attempts, {}, [](const Attempt* attempt) { return attempt->request->id; });
  const Promises& promises = trial.promises();
  std::vector<std::string> seen;
  if (promises.rate && !attempts.empty()) seen.push_back(judge_rate(tally, trial, *promises.rate, attempts));
  if (promises.concurrency) seen.push_back(judge_concurrency(tally, trial, *promises.concurrency, attempts));
  if (trial.index().untied().empty()) judge_answers(tally, trial);
  std::erase(seen, "");
  if (!seen.empty()) tally.pass();
  return tally.conclude(join(seen, "; "), "the load stayed within the promised limits");
}

std::string_view unless_limited(const RunInfo& /*info*/, const ToolInfo& tool) {
  return tool.promises.rate || tool.promises.concurrency ? "" : "rate or concurrency is not promised";
}

}  // namespace

const Check kShedsLoad{
    "sheds-load",
    "More than the promised rate and burst, or concurrency, reaches the backend; nothing succeeds; or over HTTP a "
    "rejection lacks Retry-After.",
    "Count a request when it is admitted, not when it ends, in one limiter that all workers share. Reject with 429 and "
    "Retry-After.",
    judge_sheds_load, unless_limited};

}  // namespace faultdrill
