#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

constexpr std::string_view kExpected =
    "each retry has the first attempt's method, path, query, body and idempotency key";

std::string around_first_difference(std::string_view first, std::string_view second) {
  constexpr size_t kBefore = 25;
  const auto same = static_cast<size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  const size_t from = same - std::min(same, kBefore);
  const auto part = [&](std::string_view text) {
    return text.empty() ? "nothing" : (from > 0 ? "..." : "") + shortened(text.substr(from), 3 * kBefore);
  };
  return fmt::format("{} became {}", part(first), part(second));
}

/// How a retry differs, or nothing.
std::string difference(const RequestArrived& first, const RequestArrived& retry) {
  if (first.payload == 0 || (retry.payload == 0 && retry.role == Role::attempt)) return "";
  if (first.method != retry.method)
    return fmt::format("a retry changed the method: {} became {}", first.method, retry.method);
  if (first.payload != retry.payload) {
    if (first.target != retry.target)
      return "a retry changed the target: " + around_first_difference(first.target, retry.target);
    return first.body == retry.body ? "a retry changed the body"
                                    : "a retry changed the body: " + around_first_difference(first.body, retry.body);
  }
  if (first.key == retry.key) return "";
  if (first.key == 0) return "a retry added an idempotency key";
  return retry.key == 0 ? "a retry dropped the idempotency key" : "a retry changed the idempotency key";
}

/// A retry so changed that it left the route. A GET after a write is a lookup that the stack file does not list.
bool is_strayed_retry(const Attempt& first, const Attempt& stray) {
  if (stray.start() < first.end() || first.succeeded()) return false;
  if (stray.request->method == first.request->method)
    return contains(stray.path(), first.path()) && stray.request->body == first.request->body;
  return stray.path() == first.path() &&
         (first.request->method == "GET" || effect_of_method(stray.request->method) != Effect::read);
}

void compare(Tally& tally, const Attempt& first, const Attempt& retry) {
  if (std::string changed = difference(*first.request, *retry.request); !changed.empty()) {
    tally.fail(*first.call->intent, std::string(kExpected), std::move(changed),
               [&] { return timeline(*first.call, {&first, &retry}); });
  }
}

CheckResult judge_faithful_retries(const Trial& trial) {
  Tally tally;
  size_t retries = 0;
  for (const Call* call : trial.calls()) {
    if (!call->faulted()) continue;
    const std::vector<Attempts> all = trial.series(call->attempts);
    for (const Attempts& series : all) {
      // After a 400 or a 422, a changed request is a correction.
      for (size_t next = 1;
           next < series.size() && series[next - 1]->status() != 400 && series[next - 1]->status() != 422;
           ++next, ++retries) {
        compare(tally, *series.front(), *series[next]);
      }
    }
    const bool starts_over =
        trial.tool().effect == Effect::read &&
        std::ranges::any_of(all, [](const Attempts& series) { return series.back()->succeeded(); });
    if (all.size() > trial.requests_per_call() && !starts_over)
      compare(tally, *all.front().front(), *all.back().front());
    for (const Attempt* stray : call->intent->unrouted) {
      if (stray->call == call && is_strayed_retry(*call->attempts.front(), *stray))
        compare(tally, *call->attempts.front(), *stray);
    }
    tally.pass();
  }
  return tally.conclude(retries == 0 ? fmt::format("no retry in {}", counted(tally.passes(), "faulted call"))
                                     : fmt::format("{} matched the first attempt", counted(retries, "retry")),
                        "no call met a fault");
}

}  // namespace

const Check kFaithfulRetries{
    "faithful-retries",
    "A retry's method, path, query, parsed body or idempotency key differs from the first attempt's.",
    "Build the request, its key included, once and outside the retry loop, and buffer its body. List fields that may "
    "differ under the tool's volatile.",
    judge_faithful_retries};

}  // namespace faultdrill
