#include "common/history/history.hpp"

namespace faultdrill {

std::string_view StringPool::keep(std::string_view text) {
  if (text.empty()) return {};
  std::string_view& kept = latest_[std::hash<std::string_view>()(text) % latest_.size()];
  if (kept == text) return kept;
  auto* copy = static_cast<char*>(memory_->allocate(text.size(), 1));
  return kept = {copy, text.copy(copy, text.size())};
}

History::History(RunInfo info) : info_(std::move(info)) {
  for (const ToolInfo& tool : info_.tools) tools_.emplace(tool.name, &tool);
}

const ToolInfo* History::find_tool(std::string_view name) const {
  const auto found = tools_.find(name);
  return found == tools_.end() ? nullptr : found->second;
}

}  // namespace faultdrill
