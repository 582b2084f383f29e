#include "common/history/promises.hpp"

#include <algorithm>

namespace faultdrill {
namespace {

const FieldTable kBackoffFields{
    "the backoff promise",
    {
        {"min", kScalar, "Shortest wait before a retry."},
        {"max", kScalar, "Longest wait before a retry."},
        {"growth", kScalar, "Factor from one wait to the next, until max."},
        {"jitter", kScalar, "true if waits vary at random; full if they start from 0, which lifts min."},
    }};

const FieldTable kBreakerFields{
    "the breaker promise",
    {
        {"opens_after", kScalar, "Failures in a row that open it, or failures within window if that is given."},
        {"ratio", kScalar, "Share of failures that opens it, as in 0.5 or 50%."},
        {"min_calls", kScalar, "Calls in the window before ratio applies."},
        {"window", kScalar, "How long a call is counted."},
        {"open_for", kScalar, "How long it stays open."},
        {"probes", kScalar, "Most calls let through while it is half open."},
        {"closes_after", kScalar, "Successful probes that close it. Default: 1."},
        {"ramp", kScalar, "How long after open_for it may still reject some calls, if it readmits them gradually."},
        {"slow_call", kScalar, "A call that takes longer counts as a failure."},
        {"slow_ratio", kScalar, "Share of slow calls that opens it, if that differs from ratio."},
        {"trips_on", kScalar | kList, "Statuses, reset or timeout that must open it. Default: [503, reset, timeout]."},
        {"counts", kScalar, "calls (outside the retries), attempts (inside them) or either (default)."},
        {"scope", kScalar, "backend (default), or tool if one tool's outage must not shut out the others."},
    }};

const FieldTable kKillSwitchFields{"the kill_switch promise",
                                   {
                                       {"disable", kScalar | kList, "Command that turns the tools off."},
                                       {"enable", kScalar | kList, "Command that turns them on again."},
                                       {"refresh", kScalar, "How long the stack may take to notice. Default: 30s."},
                                   }};

BackoffPromise read_backoff(const Node& node) {
  const Fields fields(node, kBackoffFields);
  BackoffPromise backoff{fields.get("min", read_duration), fields.get("max", read_duration),
                         fields.get("growth", read_positive)};
  if (backoff.min && backoff.max && *backoff.min > *backoff.max) node.fail("min is above max");
  if (const Node* jitter = fields.find("jitter")) {
    const bool is_full = lower(jitter->text) == "full";
    backoff.jitter = is_full || (lower(jitter->text) != "none" && read_flag(*jitter));
    if (is_full) backoff.min.reset();
  }
  return backoff;
}

BreakerPromise read_breaker(const Node& node) {
  const Fields fields(node, kBreakerFields);
  BreakerPromise breaker;
  fields.read("opens_after", breaker.opens_after, read_count);
  fields.read("ratio", breaker.ratio, read_ratio);
  fields.read("min_calls", breaker.min_calls, read_count);
  fields.read("window", breaker.window, read_positive_duration);
  fields.read("open_for", breaker.open_for, read_positive_duration);
  fields.read("probes", breaker.probes, read_count);
  fields.read("closes_after", breaker.closes_after, read_count);
  fields.read("ramp", breaker.ramp, read_duration);
  fields.read("slow_call", breaker.slow_call, read_positive_duration);
  fields.read("slow_ratio", breaker.slow_ratio, read_ratio);
  fields.read("trips_on", breaker.trips_on, read_failure_kinds);
  fields.read("counts", breaker.counts, read_enum<BreakerCounts>);
  fields.read("scope", breaker.scope, read_enum<BreakerScope>);
  if (breaker.opens_after && breaker.ratio) node.fail("a breaker opens by opens_after or by ratio", "keep one of them");
  if (breaker.min_calls && !breaker.ratio) node.fail("min_calls goes with ratio", "add ratio, or use opens_after");
  if (breaker.trips_on.empty()) node.fail("trips_on is empty", "name a status, reset or timeout");
  return breaker;
}

KillSwitchPromise read_kill_switch(const Node& node) {
  const Fields fields(node, kKillSwitchFields);
  KillSwitchPromise promise;
  fields.read("refresh", promise.refresh, read_duration);
  return promise;
}

struct NamedPromise {
  std::string_view name;
  bool (*is_made)(const Promises&);
};

constexpr std::array<NamedPromise, 12> kNamedPromises{{
    {"retry_on", [](const Promises& all) { return !all.retry_on.empty(); }},
    {"retry_after", [](const Promises& all) { return !all.retry_after.empty(); }},
    {"cancels", [](const Promises& all) { return all.cancels; }},
    {"rate", [](const Promises& all) { return all.rate.has_value(); }},
    {"concurrency", [](const Promises& all) { return all.concurrency.has_value(); }},
    {"kill_switch", [](const Promises& all) { return all.kill_switch.has_value(); }},
    {"breaker", [](const Promises& all) { return all.breaker.has_value(); }},
    {"breaker.threshold",
     [](const Promises& all) { return all.breaker && (all.breaker->opens_after || all.breaker->ratio); }},
    {"breaker.open_for", [](const Promises& all) { return all.breaker && all.breaker->open_for; }},
    {"breaker.probes", [](const Promises& all) { return all.breaker && all.breaker->probes; }},
    {"breaker.slow_call", [](const Promises& all) { return all.breaker && all.breaker->slow_call; }},
    {"breaker.scope", [](const Promises& all) { return all.breaker && all.breaker->scope == BreakerScope::tool; }},
}};

}  // namespace

const FieldTable kPromiseFields{
    "promises",
    {
        {"attempts", kScalar, "Most attempts for one call, the first included. Default: 6."},
        {"steps", kScalar,
         "An agent whose call has failed this often, and that would go on, is in a loop. Default: 8."},
        {"deadline", kScalar, "Longest call. Default: 60s."},
        {"retry_on", kScalar | kList, "Statuses, 5xx, reset or timeout that must be retried on a read."},
        {"backoff", kTable, "The waits between retries. Default: no fast loop.", &kBackoffFields},
        {"retry_after", kScalar | kList, "Forms that are honoured: seconds, date, ms. Default: [seconds, date]."},
        {"breaker", kTable, "The circuit breaker.", &kBreakerFields},
        {"rate", kScalar, "Most requests that reach the backend, as in 50/60s."},
        {"burst", kScalar, "Requests allowed at once beyond rate. Default: twice the rate's count."},
        {"concurrency", kScalar, "Most requests open at the backend at one time."},
        {"kill_switch", kTable, "Commands that turn the tools off and on.", &kKillSwitchFields},
        {"cancels", kScalar, "true if attempts stop when the caller cancels."},
    }};

Promises read_promises(const Node& node) {
  const Fields fields(node, kPromiseFields);
  Promises promises;
  fields.read("attempts", promises.attempts, read_count);
  fields.read("steps", promises.steps, read_count);
  fields.read("deadline", promises.deadline, read_positive_duration);
  fields.read("retry_on", promises.retry_on, read_failure_kinds);
  fields.read("backoff", promises.backoff, read_backoff);
  fields.read("retry_after", promises.retry_after, read_enums<RetryAfterForm>);
  fields.read("breaker", promises.breaker, read_breaker);
  fields.read("rate", promises.rate, read_rate);
  fields.read("burst", promises.burst, [](const Node& burst) { return read_integer(burst, 0, 100'000'000); });
  fields.read("concurrency", promises.concurrency, read_count);
  fields.read("kill_switch", promises.kill_switch, read_kill_switch);
  fields.read("cancels", promises.cancels, read_flag);
  if (promises.burst && !promises.rate) fields.require("burst").fail("burst goes with rate", "add rate, as in 50/60s");
  return promises;
}

bool Promises::makes(std::string_view name) const {
  const auto* found = std::ranges::find(kNamedPromises, name, &NamedPromise::name);
  return found != kNamedPromises.end() && found->is_made(*this);
}

// A fixed window lets two windows' worth through where they meet.
double Promises::burst_allowed() const { return burst ? *burst : 2 * rate.value_or(Rate{}).count; }

// With no burst given, a long period is taken for a window, and a short one for an even pace.
double Promises::burst_assured() const {
  if (burst) return std::max(1, *burst);
  return rate && rate->period > 1s ? rate->count : 1;
}

std::vector<std::string> promise_names() {
  std::vector<std::string> names;
  for (const NamedPromise& promise : kNamedPromises) names.emplace_back(promise.name);
  return names;
}

}  // namespace faultdrill
