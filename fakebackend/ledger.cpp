#include "fakebackend/ledger.hpp"

namespace faultdrill {
namespace {

/// Apart from every key, since those are UTF-8 or the text of a header.
std::string name_of_handle(const std::string& handle) { return "\xff\n" + handle; }

size_t bytes_held_by(const Ledger::Write& write) {
  constexpr size_t kAllocation = 24;
  size_t bytes = sizeof write + write.answer.body.capacity() + 3 * kAllocation;
  for (const auto& [name, value] : write.answer.headers)
    bytes += sizeof(Pair) + name.size() + value.size() + kAllocation;
  for (const std::string& piece : write.answer.pieces) bytes += sizeof(std::string) + piece.size() + kAllocation;
  return bytes;
}

}  // namespace

void Ledger::keep(std::string name, const std::shared_ptr<const Write>& write) {
  // Checks judge an intent's writes, and a forgotten key would show as a duplicate.
  kept_.put(std::move(name), write, bytes_held_by(*write), write->intent != 0);
}

void Ledger::add(Write write, Duration delay, const std::string& key, std::vector<std::string> handles) {
  write.id = ++writes_;
  const auto kept = std::make_shared<const Write>(std::move(write));
  if (!key.empty()) keep(key, kept);
  const auto land = [this, kept, handles = std::move(handles)] {
    for (const std::string& handle : handles) keep(name_of_handle(handle), kept);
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
  const auto* found = kept_.find(key);
  return found ? found->get() : nullptr;
}

const Ledger::Write* Ledger::find_handle(const std::string& handle) const { return find_key(name_of_handle(handle)); }

}  // namespace faultdrill
