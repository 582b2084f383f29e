#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <list>
#include <string>

namespace faultdrill {

/// Values by name, within a budget of memory. Past it, those that have been unused for longest are forgotten.
template <typename Value>
class Recent {
 public:
  explicit Recent(size_t budget) : budget_(budget) {}
  Recent(const Recent&) = delete;
  Recent& operator=(const Recent&) = delete;

  /// Null if there is none. It lives until the next put().
  [[nodiscard]] Value* find(std::string_view name) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return nullptr;
    if (!found->second->is_pinned) by_age_.splice(by_age_.end(), by_age_, found->second);
    return &found->second->value;
  }

  /// In place of any of that name. `bytes` is what the value holds outside itself. A pinned one is never forgotten.
  Value& put(std::string name, Value value, size_t bytes, bool is_pinned) {
    constexpr size_t kOverhead = 112;
    bytes = is_pinned ? 0 : bytes + name.size() + sizeof(Entry) + kOverhead;
    if (const auto found = by_name_.find(name); found != by_name_.end()) forget(found->second);
    while (!by_age_.empty() && bytes_ + bytes > budget_) forget(by_age_.begin());
    Entries& entries = is_pinned ? pinned_ : by_age_;
    const auto entry = entries.insert(entries.end(), {std::move(name), std::move(value), bytes, is_pinned});
    by_name_.emplace(entry->name, entry);
    bytes_ += bytes;
    return entry->value;
  }

 private:
  struct Entry {
    std::string name;
    Value value;
    size_t bytes = 0;
    bool is_pinned = false;
  };
  using Entries = std::list<Entry>;

  void forget(typename Entries::iterator entry) {
    bytes_ -= entry->bytes;
    by_name_.erase(entry->name);
    (entry->is_pinned ? pinned_ : by_age_).erase(entry);
  }

  size_t budget_;
  size_t bytes_ = 0;
  mutable Entries by_age_;
  Entries pinned_;
  boost::unordered_flat_map<std::string_view, typename Entries::iterator, std::hash<std::string_view>> by_name_;
};

}  // namespace faultdrill
