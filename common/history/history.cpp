#include "common/history/history.hpp"

namespace faultdrill {

std::string_view StringPool::keep(std::string_view text) {
  // Names and notes repeat, and come early. Targets hold tokens, so listing them all would only cost memory.
  constexpr size_t kMostListed = 4096;
  if (text.empty()) return {};
  if (const auto found = known_.find(text); found != known_.end()) return *found;
  auto* copy = static_cast<char*>(memory_->allocate(text.size(), 1));
  const std::string_view kept(copy, text.copy(copy, text.size()));
  if (known_.size() == kMostListed) known_.clear();
  known_.insert(kept);
  return kept;
}

}  // namespace faultdrill
