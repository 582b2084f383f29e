#include "runner/inspect/differences.hpp"

#include "runner/inspect/wording.hpp"

namespace faultdrill::inspect {
namespace {

constexpr double kTolerance = 0.05;

/// Holds one tool's findings against its promises.
class Comparison {
 public:
  Comparison(const ToolInfo& tool, std::vector<Difference>& found) : tool_(tool), found_(found) {}

  void differs(const std::string& promise, std::string measured) {
    const Node* node = &tool_.written_promises;
    for (const std::string_view key : split(promise, '.')) node = node ? node->find(key) : nullptr;
    if (!node) return;
    const std::string promised = flow_text(*node);
    auto same = std::ranges::find_if(found_, [&](const Difference& each) {
      return each.promise == promise && each.promised == promised && each.measured == measured;
    });
    if (same == found_.end()) same = found_.insert(same, {promise, promised, std::move(measured)});
    same->tools.push_back(tool_.name);
  }
  void number(const std::string& promise, std::optional<double> promised, std::optional<Estimate> measured, Unit unit) {
    if (!promised || !measured) return;
    const double tolerance = unit == Unit::count ? 0 : kTolerance;
    if (!measured->overlaps({0, *promised * (1 - tolerance), *promised * (1 + tolerance)}))
      differs(promise, in_words(*measured, unit));
  }
  void time(const std::string& promise, std::optional<Duration> promised, std::optional<Estimate> measured) {
    if (promised) number(promise, to_seconds(*promised), measured, Unit::time);
  }

 private:
  const ToolInfo& tool_;
  std::vector<Difference>& found_;
};

void compare_backoff(Comparison& compare, const BackoffPromise& promise, const Backoff& backoff) {
  compare.time("backoff.min", promise.min, backoff.shortest);
  compare.time("backoff.max", promise.max, backoff.cap.seen ? backoff.longest : at_least(backoff.longest.low));
  compare.number("backoff.growth", promise.growth, backoff.growth, Unit::factor);
  if (backoff.jitter != Jitter::unclear && promise.jitter != (backoff.jitter != Jitter::none))
    compare.differs("backoff.jitter", promise.jitter ? "no jitter" : "jitter");
}

void compare_retries(Comparison& compare, const ToolFindings& findings, const Estimate& most_attempts) {
  const Promises& promises = findings.tool.promises;
  const Retries& retries = findings.retries;
  // A write that is not retried keeps a promise that was made for the reads.
  if (!most_attempts.holds(promises.attempts))
    compare.number("attempts", promises.attempts, retries.attempts, Unit::count);
  compare.time("deadline", promises.deadline, retries.timeouts.total);
  std::vector<std::string> missed;
  for (const std::string& fault : promises.retry_on) {
    const auto attempts = retries.by_fault.find(fault);
    if (attempts != retries.by_fault.end() && attempts->second.high < 2) missed.push_back(fault);
  }
  if (findings.tool.effect == Effect::read && !missed.empty())
    compare.differs("retry_on", "no retry on " + join(missed, ", "));
  if (retries.backoff) compare_backoff(compare, promises.backoff, *retries.backoff);
  std::vector<std::string> ignored;
  for (const auto& [form, heed] : retries.retry_after.forms) {
    if (heed == Heed::ignores && std::ranges::count(promises.retry_after, form) > 0)
      ignored.emplace_back(name_of(form));
  }
  if (!ignored.empty()) compare.differs("retry_after", "ignores " + join(ignored, ", "));
}

void compare_threshold(Comparison& compare, const BreakerPromise& promise, const Threshold& threshold) {
  if (threshold.ratio) {
    compare.differs("breaker.opens_after", "a ratio of " + in_words(*threshold.ratio, Unit::share));
    compare.number("breaker.ratio", promise.ratio, threshold.ratio, Unit::share);
    compare.number("breaker.min_calls", promise.min_calls, threshold.count, Unit::count);
  } else {
    compare.differs("breaker.ratio", in_words(threshold.count, Unit::count) + " failures");
    compare.number("breaker.opens_after", promise.opens_after, threshold.count, Unit::count);
  }
  compare.time("breaker.window", promise.window, threshold.window);
  if (threshold.rule == Rule::in_a_row && threshold.count.low > 1)
    compare.differs("breaker.window", "failures in a row");
  if (threshold.rule == Rule::in_window && !promise.window)
    compare.differs("breaker.opens_after", "failures within a window, not in a row");
  if (promise.counts != threshold.counts && std::min(promise.counts, threshold.counts) != BreakerCounts::either)
    compare.differs("breaker.counts", std::string(name_of(threshold.counts)));
}

void compare_breaker(Comparison& compare, const BreakerPromise& promise, const Breaker& breaker) {
  if (breaker.trips_on.empty()) {
    if (!breaker.closed_after.empty()) compare.differs("breaker", "not seen");
    return;
  }
  if (breaker.threshold) compare_threshold(compare, promise, *breaker.threshold);
  compare.time("breaker.open_for", promise.open_for, breaker.open_for);
  compare.number("breaker.probes", promise.probes, breaker.probes, Unit::count);
  compare.number("breaker.closes_after", promise.closes_after, breaker.closes_after, Unit::count);
  if (breaker.scope && breaker.scope != promise.scope)
    compare.differs("breaker.scope", std::string(name_of(*breaker.scope)));
  std::vector<std::string> missed = promise.trips_on;
  std::erase_if(missed, [&](const std::string& fault) { return !breaker.closed_after.contains(fault); });
  if (!missed.empty()) compare.differs("breaker.trips_on", "not seen to open on " + join(missed, ", "));
}

}  // namespace

std::vector<Difference> differences_in(const Inspection& inspection) {
  Estimate most_attempts;
  for (const ToolFindings& each : inspection.tools) {
    const Estimate attempts = each.retries.attempts.value_or(at_least(0));
    most_attempts = {0, std::max(most_attempts.low, attempts.low), std::max(most_attempts.high, attempts.high)};
  }
  std::vector<Difference> found;
  for (const ToolFindings& each : inspection.tools) {
    Comparison compare(each.tool, found);
    const Promises& promises = each.tool.promises;
    compare_retries(compare, each, most_attempts);
    if (promises.breaker) compare_breaker(compare, *promises.breaker, each.breaker);
    compare.number("concurrency", promises.concurrency, each.limits.concurrency, Unit::count);
    const std::optional<Rate>& rate = each.limits.rate;
    if (promises.rate && rate && std::abs(rate->per_second() / promises.rate->per_second() - 1) > 2 * kTolerance)
      compare.differs("rate", in_words(*rate));
  }
  return found;
}

}  // namespace faultdrill::inspect
