#include "gateway/cost.hpp"

#include <cmath>
#include <ranges>

namespace faultdrill::gateway {
namespace {

using namespace flow;

/// Whether the condition holds, if the method alone settles it.
std::optional<bool> settled(const Expression& condition, const std::string& method) {
  const auto value = evaluate(condition, [&](const Expression& fact) {
    return fact.op == Expression::Op::method ? std::optional<Value>(method) : std::nullopt;
  });
  return value ? std::optional(is_true(*value)) : std::nullopt;
}

void append_reachable(Steps& out, const Branch& branch, const std::string& method) {
  Branch open;
  for (const auto& [condition, steps] : branch.cases) {
    const std::optional<bool> holds = settled(condition, method);
    if (holds == false) continue;
    if (holds && open.cases.empty()) {
      std::ranges::move(steps_for(steps, method), std::back_inserter(out));
      return;
    }
    open.cases.push_back({condition, steps_for(steps, method)});
    if (holds) break;
  }
  out.push_back({std::move(open)});
}

Cost bounded(Cost cost, Duration limit) {
  cost.elapsed = std::min(cost.elapsed, to_seconds(limit));
  cost.dripped = std::min(cost.dripped, to_seconds(limit));
  return cost;
}

Cost times(Cost cost, int count, double waiting = 0) {
  cost.attempts *= count;
  cost.elapsed = cost.elapsed * count + waiting;
  cost.dripped = cost.dripped * count + waiting;
  return cost;
}

Cost repeated(Cost cost, int attempts, const Backoff& backoff) {
  constexpr int kMostSummed = 1000;
  if (attempts == 1) return cost;
  double waiting = std::max(0, attempts - kMostSummed) * to_seconds(backoff.longest(attempts));
  for (int retry = 1; retry < std::min(attempts, kMostSummed); ++retry) waiting += to_seconds(backoff.longest(retry));
  cost.retries.push_back({backoff, attempts});
  return times(std::move(cost), attempts, waiting);
}

Cost combined(Cost left, const Cost& right, double (*combine)(double, double)) {
  left.attempts = combine(left.attempts, right.attempts);
  left.elapsed = combine(left.elapsed, right.elapsed);
  left.dripped = combine(left.dripped, right.dripped);
  left.early_head |= right.early_head;
  left.retries.insert(left.retries.end(), right.retries.begin(), right.retries.end());
  return left;
}

Cost in_turn(Cost first, const Cost& second) {
  return combined(std::move(first), second, [](double left, double right) { return left + right; });
}

Cost cost_of_forward(const Forward& forward, const Cost& inner) {
  Cost cost = bounded(inner, forward.timeout);
  if (inner.early_head && !forward.times_body) cost.dripped = inner.dripped;
  cost.early_head = inner.early_head && !forward.buffers_response;
  return cost;
}

Cost cost_of_steps(const Steps& steps, const Cost& inner) {
  Cost total{0, 0, 0, false};
  for (const Step& step : steps) {
    if (std::holds_alternative<Finish>(step.action)) break;
    Cost cost{0, 0, 0, false};
    if (const auto* forward = std::get_if<Forward>(&step.action)) cost = cost_of_forward(*forward, inner);
    if (const auto* gate = std::get_if<Gate>(&step.action)) cost = cost_of_steps(gate->steps, inner);
    if (const auto* repeat = std::get_if<Repeat>(&step.action))
      cost = repeated(cost_of_steps(repeat->steps, inner), repeat->attempts, repeat->backoff);
    if (const auto* branch = std::get_if<Branch>(&step.action)) {
      for (const Branch::Case& each : branch->cases)
        cost = combined(cost, cost_of_steps(each.steps, inner),
                        [](double left, double right) { return std::max(left, right); });
    }
    total = in_turn(std::move(total), cost);
  }
  return total;
}

Cost cost_of_flow(const Flow& flow, const std::string& method, Cost inner) {
  // Set aside, or they would be listed once for each forward.
  const Cost inner_retries{0, 0, 0, false, std::exchange(inner.retries, {})};
  const Cost usual = cost_of_steps(steps_for(flow.steps, method), inner);
  return in_turn(in_turn(usual, cost_of_steps(steps_for(flow.on_error, method), inner)), inner_retries);
}

}  // namespace

Steps steps_for(const Steps& steps, const std::string& method) {
  Steps out;
  for (Step step : steps) {
    if (auto* gate = std::get_if<Gate>(&step.action)) gate->steps = steps_for(gate->steps, method);
    if (auto* repeat = std::get_if<Repeat>(&step.action)) {
      repeat->steps = steps_for(repeat->steps, method);
      if (settled(repeat->condition, method) == false) repeat->attempts = 1;
    }
    if (const auto* branch = std::get_if<Branch>(&step.action)) {
      append_reachable(out, *branch, method);
    } else {
      out.push_back(std::move(step));
    }
  }
  return out;
}

Cost cost_of(const Policy& policy, const Tool& tool, const Cost& inner) {
  Cost cost = policy.flow ? cost_of_flow(*policy.flow, tool.route.method(), inner) : inner;
  cost.early_head &= policy.flow.has_value();
  if (policy.attempt_timeout) cost = bounded(cost, *policy.attempt_timeout);
  if (const auto& retry = policy.retry; retry && retry->covers(tool.route.method(), tool.effect)) {
    cost = repeated(cost, retry->attempts, retry->backoff);
    // The backend may state any wait.
    if (retry->attempts > 1 && !retry->retry_after.empty()) cost.elapsed = cost.dripped = kUnbounded;
  }
  if (policy.fallback.backend) cost = times(cost, 2);
  if (policy.reconcile && tool.lookup)
    cost = times(cost, 1, policy.attempt_timeout ? to_seconds(*policy.attempt_timeout) : kUnbounded);
  if (policy.deadline) cost = bounded(cost, *policy.deadline);
  if (policy.calls && policy.calls->queue > 0) {
    const double turns_queued = std::ceil(static_cast<double>(policy.calls->queue) / policy.calls->most);
    cost = times(cost, 1, turns_queued * cost.elapsed);
  }
  return cost;
}

Cost cost_of(std::span<const Layer> layers, const Tool& tool) {
  Cost cost;
  for (const Layer& layer : std::views::reverse(layers)) cost = cost_of(layer.policy_for(tool), tool, cost);
  return cost;
}

}  // namespace faultdrill::gateway
