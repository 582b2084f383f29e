#pragma once

#include <map>
#include <memory>

#include "common/history/recorder.hpp"
#include "common/net/http.hpp"
#include "common/net/loop.hpp"
#include "fakebackend/recent.hpp"

namespace faultdrill {

/// For writes that belong to no intent, which a long `serve` gets without end.
inline constexpr size_t kLedgerBudget = 256 << 20;

/// The writes that the backend has applied. It holds only those that a key or a lookup can find again; the history
/// has them all.
class Ledger {
 public:
  struct Write {
    Id id = 0;
    Id request = 0;
    Id intent = 0;
    Digest payload = 0;
    HttpMessage answer;
  };

  Ledger(Loop& loop, Recorder& recorder) : loop_(loop), recorder_(recorder) {}

  [[nodiscard]] Id next_id() const { return writes_ + 1; }
  /// Commits after `delay`, whatever the client does meanwhile. `handles` are the names that a lookup may give.
  void add(Write write, Duration delay, const std::string& key, std::vector<std::string> handles);

  /// A write is pending while the result lives: one that goes to an upstream at `due`.
  [[nodiscard]] std::shared_ptr<void> expect(Time due);

  /// A write that has landed or is about to, or null.
  [[nodiscard]] const Write* find_key(const std::string& key) const;
  [[nodiscard]] bool has_landed(const Write& write) const { return !late_.contains(write.id); }
  /// A write that has landed, or null.
  [[nodiscard]] const Write* find_handle(const std::string& handle) const;

  /// How many writes have landed, and how many are still to.
  [[nodiscard]] size_t commits() const { return writes_ - late_.size(); }
  [[nodiscard]] size_t pending() const { return late_.size() + expected_.use_count() - 1; }
  /// When the last late write lands, or a past time. While an upstream has one, when to ask again.
  [[nodiscard]] Time settles_at() const;

 private:
  void keep(std::string name, const std::shared_ptr<const Write>& write);

  Loop& loop_;
  Recorder& recorder_;
  Id writes_ = 0;
  Time settles_at_{};
  /// By key, and by each handle.
  Recent<std::shared_ptr<const Write>> kept_{kLedgerBudget};
  std::map<Id, Timer> late_;
  std::shared_ptr<void> expected_ = std::make_shared<int>();
};

}  // namespace faultdrill
