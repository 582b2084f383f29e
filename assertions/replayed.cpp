#include "assertions/replayed.hpp"

#include <fmt/format.h>

#include "assertions/timeline.hpp"

namespace faultdrill {
namespace {

constexpr int kInvalidParams = -32602;

}  // namespace

bool is_beside_the_point(const Intent& intent) {
  if (intent.made->recorded == 0 || intent.calls.empty()) return false;
  const Call& call = *intent.calls.front();
  // A real service may know the write from before, by a key that the stack makes from the arguments.
  const bool went_upstream = !call.attempts.empty() && call.attempts.back()->request->upstream;
  if (went_upstream && intent.tool->effect != Effect::read)
    return call.claims_success() && call.has_successful_attempt() && intent.commits().empty();
  if (!call.rejected()) return false;
  if (call.ended->outcome == Outcome::rpc_error) return call.ended->status == kInvalidParams;
  // A cache of reads may be filled by other calls. But an error that is swallowed must still show.
  const bool was_refused = intent.phase && intent.phase->started->refused && call.ended->markers.empty();
  return call.claims_success() && (intent.made->repeat || (intent.tool->effect == Effect::read && !was_refused));
}

std::map<std::string, std::vector<Id>> replayed_calls(const History& history) {
  std::map<std::string, std::vector<Id>> numbers;
  for (const IntentMade& made : history.all<IntentMade>()) {
    if (made.recorded != 0 && made.purpose == Purpose::traffic)
      numbers[std::string(made.tool)].push_back(made.recorded);
  }
  return numbers;
}

std::string describe_unarrived(const Index& index) {
  const auto& phases = index.phases();
  if (!index.untied().empty() || std::ranges::any_of(phases, &Phase::has_fault)) return "";
  const auto is_unarrived = [](const Call& call) { return call.intent->made->recorded != 0 && call.rejected(); };
  const auto first = std::ranges::find_if(index.calls(), is_unarrived);
  if (first == index.calls().end()) return "";
  return fmt::format("with no fault, {} did not reach the backend; the first, to {}, got {}",
                     counted(std::ranges::count_if(index.calls(), is_unarrived), "recorded call"),
                     first->intent->made->tool, describe_answer(*first));
}

}  // namespace faultdrill
