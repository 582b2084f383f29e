#include "common/history/history.hpp"

namespace faultdrill {

std::string_view StringPool::keep(std::string_view text) {
  if (text.empty()) return {};
  std::string_view& kept = latest_[std::hash<std::string_view>()(text) % latest_.size()];
  if (kept == text) return kept;
  auto* copy = static_cast<char*>(memory_->allocate(text.size(), 1));
  return kept = {copy, text.copy(copy, text.size())};
}

}  // namespace faultdrill
