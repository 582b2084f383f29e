#include "cli/inspect_rows.hpp"

#include "runner/inspect/wording.hpp"

namespace faultdrill {
namespace {

using namespace inspect;

class RowWriter {
 public:
  RowWriter& row(std::string label) {
    rows.push_back({std::move(label)});
    return *this;
  }
  RowWriter& say(std::string_view words) {
    rows.back().text += words;
    rows.back().wording += words;
    return *this;
  }
  RowWriter& say(const std::optional<Estimate>& figure, Unit unit) {
    if (!figure) return *this;
    rows.back().text += in_words(*figure, unit);
    rows.back().wording += figure->seen ? "#" : "?";
    rows.back().figures.push_back(*figure);
    return *this;
  }

  std::vector<InspectRow> rows;
};

/// With the four common server errors as `5xx`.
std::string fault_list(const std::vector<std::string>& faults) {
  std::string text = join(faults, " ");
  replace_all(text, "500 502 503 504", "5xx");
  return text;
}

void write_attempts(RowWriter& out, const Retries& retries) {
  std::vector<std::string> retried;
  std::vector<std::string> not_retried;
  std::map<std::string, std::vector<std::string>> fewer;
  for (const auto& [fault, attempts] : retries.by_fault) {
    if (attempts.high < 2) not_retried.push_back(fault);
    if (attempts.low >= 2) retried.push_back(fault);
    if (attempts.high >= 2 && attempts.low < retries.attempts->low)
      fewer[in_words(attempts, Unit::count)].push_back(fault);
  }
  out.row("attempts").say(retries.attempts, Unit::count);
  for (const auto& [attempts, faults] : fewer) out.say("; " + attempts + " on " + fault_list(faults));
  out.row("retried").say(retried.empty() && !not_retried.empty() ? "nothing" : fault_list(retried));
  out.row("not retried").say(retried.empty() ? "" : fault_list(not_retried));
}

void write_backoff(RowWriter& out, const std::optional<Backoff>& found) {
  constexpr auto kJitters = name_list("none", "unclear", "added to each wait", "a share of each wait", "full");
  const bool waits = found && found->base.value > 0;
  const Backoff backoff = found.value_or(Backoff());
  out.row("backoff base");
  if (found && !waits) out.say("none: it retries at once");
  if (waits) out.say(backoff.first_is_immediate ? "at once, and then " : "").say(backoff.base, Unit::time);
  out.row("  growth").say(backoff.growth, Unit::factor);
  out.row("  cap");
  if (waits) out.say(backoff.cap, Unit::time);
  out.row("  jitter");
  if (waits) out.say(kJitters[static_cast<size_t>(backoff.jitter)]);
  if (backoff.jitter == Jitter::scaled) out.say(", from ").say(backoff.shortest, Unit::time);
}

void write_retry_after(RowWriter& out, const RetryAfterUse& use) {
  constexpr auto kHeeds = name_list("waits for ", "gives up on ", "ignores ");
  constexpr auto kBeyond = name_list("", ", then gives up", ", then ignores it");
  std::map<Heed, std::vector<std::string>> forms;
  for (const auto& [form, heed] : use.forms) forms[heed].emplace_back(name_of(form));
  std::vector<std::string> parts;
  for (const auto& [heed, names] : forms)
    parts.push_back(std::string(kHeeds[static_cast<size_t>(heed)]) + join(names, ", "));
  out.row("Retry-After").say(join(parts, "; "));
  out.row("  cap").say(use.cap, Unit::time).say(kBeyond[static_cast<size_t>(use.beyond_cap)]);
}

void write_timeout(RowWriter& out, std::string label, const std::optional<Timeout>& timeout) {
  out.row(std::move(label));
  if (timeout) out.say(timeout->after, Unit::time);
  if (timeout && timeout->is_idle) out.say(*timeout->is_idle ? " of silence" : " in all");
}

void write_key(RowWriter& out, std::optional<KeyUse> key) {
  constexpr auto kUses =
      name_list("not sent", "sent", "sent, and kept on retries", "changes on retries", "shared between calls");
  out.row("idempotency key").say(key ? kUses[static_cast<size_t>(*key)] : "");
}

void write_threshold(RowWriter& out, const Breaker& breaker) {
  out.row("breaker");
  if (breaker.trips_on.empty() && !breaker.closed_after.empty()) {
    out.say(not_seen_within(breaker.closed_after.begin()->second), Unit::count).say(" failed calls");
  } else if (!breaker.threshold) {
    out.say(breaker.trips_on.empty() ? "" : "opens, by no known rule");
  } else if (const Threshold& threshold = *breaker.threshold; threshold.ratio) {
    out.say(threshold.ratio, Unit::share).say(" failures, of ").say(threshold.count, Unit::count).say(" or more");
  } else {
    out.say(threshold.count, Unit::count).say(threshold.rule == Rule::in_a_row ? " failures in a row" : " failures");
  }
  const Threshold threshold = breaker.threshold.value_or(Threshold());
  out.row("  window")
      .say(threshold.window, Unit::time)
      .say(threshold.rule == Rule::ratio_of_latest ? "the latest calls" : "");
  out.row("  counts");
  if (breaker.threshold)
    out.say(threshold.counts == BreakerCounts::either ? "calls or attempts" : name_of(threshold.counts));
}

void write_breaker(RowWriter& out, const Breaker& breaker) {
  write_threshold(out, breaker);
  std::vector<std::string> harmless;
  for (const auto& entry : breaker.closed_after) harmless.push_back(entry.first);
  out.row("  opens on").say(fault_list(breaker.trips_on));
  if (!breaker.trips_on.empty() && !harmless.empty()) out.say("; not seen on " + fault_list(harmless));
  out.row("  open for").say(breaker.open_for, Unit::time);
  out.row("  probes").say(breaker.probes && !breaker.probes->seen ? "limit " : "").say(breaker.probes, Unit::count);
  out.row("  closes after").say(breaker.closes_after, Unit::count);
  out.row("  scope").say(breaker.scope ? name_of(*breaker.scope) : "");
}

void write_limits(RowWriter& out, const Limits& limits) {
  out.row("rate limit");
  if (limits.rate) out.say("about " + in_words(*limits.rate));
  if (limits.burst) out.say(", burst " + std::to_string(*limits.burst));
  out.row("concurrency limit");
  if (limits.concurrency && limits.concurrency->seen) out.say(limits.concurrency, Unit::count);
}

}  // namespace

bool InspectRow::is_like(const InspectRow& other) const {
  return wording == other.wording && std::ranges::equal(figures, other.figures, &Estimate::overlaps);
}

std::vector<InspectRow> inspect_rows(const ToolFindings& findings) {
  RowWriter out;
  const Retries& retries = findings.retries;
  write_attempts(out, retries);
  write_backoff(out, retries.backoff);
  write_retry_after(out, retries.retry_after);
  write_timeout(out, "header timeout", retries.timeouts.headers);
  write_timeout(out, "body timeout", retries.timeouts.body);
  out.row("total timeout").say(retries.timeouts.total, Unit::time);
  write_key(out, retries.key);
  write_breaker(out, findings.breaker);
  write_limits(out, findings.limits);
  return std::move(out.rows);
}

}  // namespace faultdrill
