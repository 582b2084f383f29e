#pragma once

#include <deque>
#include <map>

#include "common/history/events.hpp"

namespace faultdrill::explore {

/// Where the cases of a batch are in its history.
struct Marks {
  /// For each case that has begun, its first call's intent, the last time that it was played.
  std::deque<Id> intents;
  /// What begins at or after that line, up to the next one here, belongs to the case at that place.
  std::map<uint32_t, size_t> places;
};

}  // namespace faultdrill::explore
