#include "runner/inspect/measured_promises.hpp"

#include <fmt/format.h>

#include "assertions/retries.hpp"
#include "runner/inspect/breaker_promise.hpp"
#include "runner/inspect/promise_nodes.hpp"
#include "runner/inspect/waits.hpp"

namespace faultdrill::inspect {
namespace {

using Tools = std::span<const ToolFindings>;

bool bounds_a_drip(const Timeout& timeout) { return timeout.after.seen && timeout.is_idle == false; }

/// The total timeout; or else what the attempts and the waits can add up to.
double longest_call(const Retries& retries) {
  const auto& [headers, body, total] = retries.timeouts;
  if (total && total->seen) return total->value;
  if (!total || !bounds_a_drip(*headers) || (body && !bounds_a_drip(*body))) return kUnbounded;
  const double attempt = std::max(headers->after.value, body.value_or(*headers).after.value);
  const double asked = retries.retry_after.cap.value_or(exactly(0)).high;
  double sum = attempt;
  for (size_t retry = 0; retry + 1 < static_cast<size_t>(retries.attempts->value); ++retry)
    sum += attempt + std::max(asked, retries.backoff ? longest_wait_before(*retries.backoff, retry) : 0);
  return sum == attempt || !std::isfinite(sum) ? sum : roundest(sum, 1.05 * sum);
}

/// Not if a long first wait may meet the deadline.
bool always_retries(const Retries& retries, const std::string& fault) {
  const auto attempts = retries.by_fault.find(fault);
  if (attempts == retries.by_fault.end() || attempts->second.low < 2) return false;
  const auto& [headers, body, total] = retries.timeouts;
  if (!total || !total->seen || !retries.backoff) return true;
  return (fault == "timeout" ? headers->after.high : 0) + longest_wait_before(*retries.backoff, 0) < total->low;
}

/// Without callers' errors: to promise those would silence the check that they are not repeated.
std::vector<std::string> retried_faults(Tools tools) {
  std::vector<std::string> faults;
  for (const auto& entry : tools.front().retries.by_fault) {
    const auto keeps_it = [&](const ToolFindings& each) {
      return (each.tool.effect != Effect::read && &each != &tools.front()) || always_retries(each.retries, entry.first);
    };
    if (!is_callers_error(parse_number<int>(entry.first).value_or(0)) && std::ranges::all_of(tools, keeps_it))
      faults.push_back(entry.first);
  }
  return faults;
}

Node backoff_of(Tools tools) {
  std::vector<Backoff> all;
  for (const ToolFindings& each : tools) {
    if (each.retries.backoff) all.push_back(*each.retries.backoff);
  }
  Node promise = new_map();
  if (all.empty() || std::ranges::any_of(all, [](const Backoff& each) { return each.base.value == 0; })) return promise;
  const auto holds_for_all = [&](auto test) { return std::ranges::all_of(all, test); };
  const Estimate shortest = std::ranges::min(all, {}, [](const Backoff& each) { return each.shortest.value; }).shortest;
  const Estimate longest = std::ranges::max(all, {}, [](const Backoff& each) { return each.longest.value; }).longest;
  const bool starts_from_zero = std::ranges::count(all, Jitter::full, &Backoff::jitter) > 0;
  if (!starts_from_zero && shortest.low > 0)
    put(promise, "min", time_of(is_close(shortest) ? shortest.value : roundest(shortest.low, 1.05 * shortest.low)));
  if (holds_for_all([](const Backoff& each) { return each.cap.seen; }) && is_close(longest))
    put(promise, "max", time_of(longest.value));
  const std::optional<Estimate> growth = all.front().growth;
  if (growth && (is_close(*growth) || all.front().cap.seen) &&
      holds_for_all([&](const Backoff& each) { return each.growth && each.growth->overlaps(*growth); }))
    put(promise, "growth", number(growth->value));
  if (holds_for_all([](const Backoff& each) { return each.jitter >= Jitter::added; })) {
    put(promise, "jitter", word(starts_from_zero ? "full" : "true"));
  } else if (holds_for_all([](const Backoff& each) { return each.jitter == Jitter::none; })) {
    put(promise, "jitter", word("false"));
  }
  return promise;
}

void put_retry_after(Node& promises, Tools tools) {
  std::map<RetryAfterForm, Heed> worst;
  for (const ToolFindings& each : tools) {
    for (const auto& [form, heed] : each.retries.retry_after.forms) worst[form] = std::max(worst[form], heed);
  }
  std::vector<std::string> forms;
  for (const auto& [form, heed] : worst) {
    if (heed != Heed::ignores) forms.emplace_back(name_of(form));
  }
  if (!worst.empty()) put(promises, "retry_after", words(forms));
}

void put_limits(Node& promises, Tools tools) {
  const Limits& limits = tools.front().limits;
  if (std::ranges::all_of(tools, [](const ToolFindings& each) { return each.limits.rate.has_value(); })) {
    put(promises, "rate",
        word(fmt::format("{:g}/{}", limits.rate->count, time_of(to_seconds(limits.rate->period)).text)));
    if (limits.burst) put(promises, "burst", number(*limits.burst));
  }
  if (std::ranges::all_of(tools, [&](const ToolFindings& each) {
        return is_exact(each.limits.concurrency) && each.limits.concurrency->value == limits.concurrency->value;
      }))
    put(promises, "concurrency", number(limits.concurrency->value));
}

}  // namespace

Node measured_promises(Tools tools) {
  Node promises = new_map();
  double attempts = 0;
  double deadline = 0;
  for (const ToolFindings& each : tools) {
    attempts = std::max(attempts, each.retries.attempts.value_or(exactly(kUnbounded)).value);
    deadline = std::max(deadline, longest_call(each.retries));
  }
  if (std::isfinite(attempts)) put(promises, "attempts", number(attempts));
  if (std::isfinite(deadline)) put(promises, "deadline", time_of(deadline));
  if (const std::vector<std::string> faults = retried_faults(tools); !faults.empty())
    put(promises, "retry_on", words(faults));
  put(promises, "backoff", backoff_of(tools));
  put_retry_after(promises, tools);
  put(promises, "breaker", breaker_promise(tools));
  put_limits(promises, tools);
  return promises;
}

}  // namespace faultdrill::inspect
