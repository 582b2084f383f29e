#include "fakebackend/ledger.hpp"

namespace faultdrill {

void Ledger::add(Write write, Duration delay, const std::string& key, const std::vector<std::string>& handles) {
  write.id = ++writes_;
  const auto kept = std::make_shared<Write>(std::move(write));
  if (!key.empty()) by_key_.emplace(key, kept);
  const auto land = [this, kept, handles] {
    kept->landed = true;
    for (const std::string& handle : handles) by_handle_.insert_or_assign(handle, kept);
    recorder_.record(Committed{.id = kept->id, .request = kept->request});
    late_.erase(kept->id);
  };
  if (delay == 0s) return land();
  const Time due = loop_.now() + delay;
  settles_at_ = std::max(settles_at_, due);
  late_[kept->id] = loop_.at(due, land);
}

std::shared_ptr<void> Ledger::expect(Time due) {
  settles_at_ = std::max(settles_at_, due);
  return expected_;
}

Time Ledger::settles_at() const {
  return expected_.use_count() > 1 ? std::max(settles_at_, loop_.now() + 10ms) : settles_at_;
}

const Ledger::Write* Ledger::find_key(const std::string& key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : found->second.get();
}

const Ledger::Write* Ledger::find_handle(const std::string& handle) const {
  const auto found = by_handle_.find(handle);
  return found == by_handle_.end() ? nullptr : found->second.get();
}

}  // namespace faultdrill
