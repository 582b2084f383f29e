#include "runner/replay_dealer.hpp"

namespace faultdrill {

ToolOptions Dealer::deal(const Recording::Call& call) {
  ToolOptions tool = replay_.recording.load(call);
  if (tool.recorded) tool.recorded->is_repeat = !dealt_.insert(call.digest).second || stack_goes_on_;
  dealt_in_this_life_.insert(call.digest);
  open_.insert(replay_.recording.number_of(call));
  return tool;
}

// A call that is still open could not be told from its twin, and one that is answered from memory meets no fault.
bool Dealer::is_spent(const Recording::Call& call, const ProvenCalls& proven) const {
  return (!proven.are_traced && open_.contains(replay_.recording.number_of(call))) ||
         (proven.are_remembered && (stack_goes_on_ || dealt_in_this_life_.contains(call.digest)));
}

ToolOptions Dealer::deal(const ToolOptions& tool, Purpose purpose) {
  const auto found = replay_.proven.find(tool.info.name);
  const bool is_guard = purpose == Purpose::guard;
  if (found == replay_.proven.end() || (is_guard && tool.has_own_arguments())) return tool;
  const ProvenCalls& proven = found->second;
  size_t& turns = turns_[{tool.info.name, purpose}];
  const auto next = [&]() -> const Recording::Call& {
    const size_t turn = turns++ % proven.calls.size();
    // Guards start from the far end, so as not to fill a cache just ahead of the traffic.
    return *proven.calls[is_guard ? proven.calls.size() - 1 - turn : turn];
  };
  for (size_t tried = 0; tried < proven.calls.size(); ++tried) {
    if (const Recording::Call& call = next(); !is_spent(call, proven)) return deal(call);
  }
  return tool.has_token() ? tool : deal(next());
}

void Dealer::take_back(const ToolOptions& dealt) {
  if (dealt.recorded) open_.erase(dealt.recorded->number);
}

}  // namespace faultdrill
