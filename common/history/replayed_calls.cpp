#include "common/history/replayed_calls.hpp"

#include <algorithm>

#include "common/history/argument_values.hpp"

namespace faultdrill {
namespace {

constexpr size_t kMostFailed = 32;

struct Candidate {
  Id intent;
  Likeness likeness;
};

/// The one that rules out every other.
ReplayedCalls::Found choose(const std::vector<Candidate>& candidates) {
  if (candidates.empty()) return {};
  const Candidate* best = &candidates.front();
  for (const Candidate& other : candidates) {
    if (other.likeness.rules_out(best->likeness)) best = &other;
  }
  for (const Candidate& other : candidates) {
    if (&other != best && !best->likeness.rules_out(other.likeness)) return {0, Tie::ambiguous};
  }
  return {best->intent, best->likeness.has_any() ? Tie::arguments : Tie::alone};
}

}  // namespace

void ReplayedCalls::began(Call call) { open_.push_back(std::move(call)); }

void ReplayedCalls::ended(Id intent, bool succeeded) {
  const auto call = std::ranges::find(open_, intent, &Call::intent);
  if (call == open_.end()) return;
  if (!succeeded) failed_.push_front(std::move(*call));
  if (failed_.size() > kMostFailed) failed_.pop_back();
  open_.erase(call);
}

bool ReplayedCalls::could_send(const Call& call, const std::vector<std::string>& routes_of) const {
  return std::ranges::any_of(
      routes_of, [&](const std::string& tool) { return tool == call.tool || steps_.contains({call.tool, tool}); });
}

ReplayedCalls::Found ReplayedCalls::find(std::string_view searchable, const std::vector<std::string>& routes_of) const {
  std::vector<Candidate> likely;
  std::vector<Candidate> others;
  for (const Call& call : open_)
    (could_send(call, routes_of) ? likely : others).push_back({call.intent, Likeness(call.values, searchable)});

  // A retry loop may outlive its call.
  for (const Call& call : failed_) {
    if (!could_send(call, routes_of)) continue;
    const Likeness late(call.values, searchable);
    const auto is_ruled_out = [&](const Candidate& open) {
      return !open.likeness.is_striking() && late.rules_out(open.likeness);
    };
    const auto is_unlike = [](const Candidate& open) { return !open.likeness.is_striking(); };
    if (late.is_striking() && std::ranges::all_of(likely, is_ruled_out) && std::ranges::all_of(others, is_unlike))
      return {call.intent, Tie::arguments};
  }
  if (!likely.empty()) return choose(likely);
  // No open call is known to use the route, so this is a step of some other tool's, or no call's at all.
  const Found found = choose(others);
  return found.tie == Tie::ambiguous ? Found() : found;
}

}  // namespace faultdrill
