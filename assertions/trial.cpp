#include "assertions/trial.hpp"

#include <algorithm>
#include <unordered_map>

#include "assertions/replayed.hpp"
#include "common/history/markers.hpp"

namespace faultdrill {
namespace {

/// A fault-free call that takes longer is waiting for something, which is not noise.
constexpr Duration kMostOwnDelay = 500ms;

}  // namespace

std::vector<Trial> Trial::of_each(const Index& index, const std::vector<const ToolInfo*>& tools) {
  std::vector<Trial> trials;
  trials.reserve(tools.size());
  std::unordered_map<const ToolInfo*, Trial*> by_tool;
  for (const ToolInfo* tool : tools) by_tool[tool] = &trials.emplace_back(Trial({}, index, *tool));

  for (const Intent& intent : index.intents()) {
    if (Trial* trial = by_tool[intent.tool])
      (is_beside_the_point(intent) ? trial->set_aside_ : trial->intents_).push_back(&intent);
  }
  for (const Call& call : index.calls()) {
    Trial* trial = by_tool[call.intent->tool];
    if (!trial || is_beside_the_point(*call.intent)) continue;
    trial->calls_.push_back(&call);
    if (call.intent->is_guard() && call.worked()) trial->learn_from(call);
  }
  return trials;
}

void Trial::learn_from(const Call& healthy) {
  const CallEnded& ended = *healthy.ended;
  healthy_durations_.push_back(healthy.duration());
  slowest_healthy_ = std::max(slowest_healthy_, std::min(healthy.duration(), kMostOwnDelay));
  if (healthy_durations_.size() > 1) return;

  // Only the first, since later ones may be marked by the faults before them. A write sent twice is never normal.
  std::unordered_set<Digest> payloads;
  for (const Attempt* attempt : healthy.attempts) payloads.insert(attempt->request->payload);
  requests_per_call_ = tool_.effect == Effect::read ? healthy.attempts.size() : payloads.size();
  healthy_fallback_ = ended.fallback;
  healthy_unknown_ = ended.unknown_outcome;
  keeps_markers_ = Markers(ended.markers).paired();
  if (ended.markers.empty()) bodiless_shape_ = ended.shape;
}

Duration Trial::lag(Time from, Time to) const {
  constexpr Duration kNearby = 250ms;
  const auto& lags = index_.history().all<Lagged>();
  Duration worst{};
  auto lag = std::ranges::lower_bound(lags, from - kNearby, {}, &Lagged::t);
  for (; lag != lags.end() && lag->t - lag->by <= to + kNearby; ++lag) worst = std::max(worst, lag->by);
  return 2 * worst;
}

std::vector<Attempts> Trial::series(const Attempts& attempts) const {
  if (attempts.empty()) return {};
  if (requests_per_call_ == 1) return {attempts};
  std::vector<Attempts> all;
  std::unordered_map<Digest, size_t> latest;
  for (const Attempt* attempt : attempts) {
    const auto [place, is_new] = latest.try_emplace(attempt->request->payload, all.size());
    if (is_new || (tool_.effect == Effect::read && all[place->second].back()->succeeded())) {
      place->second = all.size();
      all.emplace_back();
    }
    all[place->second].push_back(attempt);
  }
  return all;
}

bool Trial::was_served(const Call& call) const {
  const bool is_read = tool_.effect == Effect::read;
  if (!is_read && !call.intent->commits().empty()) return true;
  const auto gives_grounds = [&](const Attempt* attempt) {
    const int status = attempt->status();
    // "There is no such thing" answers a read or a delete.
    if (attempt->answered() && (status == 404 || status == 410)) return is_read || attempt->request->method == "DELETE";
    // A scripted 2xx with no commit is the backend's lie, not the stack's.
    if (!is_read) return attempt->succeeded() && attempt->faulted() && !attempt->response->replayed;
    // A tool whose result owes nothing to the body loses nothing when that is cut.
    return attempt->succeeded() || status / 100 == 3 ||
           (attempt->has_success_status() && call.ended->shape == bodiless_shape_);
  };
  return std::ranges::any_of(call.attempts, gives_grounds);
}

bool is_switched_off(const History& history, const Call& call) {
  const auto& switches = history.all<SwitchSet>();
  const auto later = std::ranges::upper_bound(switches, call.sent->line, {}, &SwitchSet::line);
  return later != switches.begin() && !std::prev(later)->enabled;
}

bool met_fault(const Call& call) {
  const Intent& intent = *call.intent;
  return call.faulted() || (!intent.is_guard() && intent.phase && intent.phase->started->refused);
}

}  // namespace faultdrill
