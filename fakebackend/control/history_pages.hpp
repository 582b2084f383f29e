#pragma once

#include "fakebackend/control/status.hpp"

// Pages of JSON, read from a history's file. Any thread may ask.
namespace faultdrill::control {

struct PageRange {
  /// A byte offset. The page begins with the first line that starts there or later.
  size_t from = 0;
  size_t limit = 0;
};

/// The events of those kinds, or of all kinds.
std::string history_page(const Snapshot& snapshot, PageRange range, const std::vector<std::string>& kinds);
/// The commits, each with its request.
std::string ledger_page(const Snapshot& snapshot, PageRange range);

}  // namespace faultdrill::control
