#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "common/base/chunks.hpp"
#include "common/base/random.hpp"
#include "common/config/template.hpp"
#include "common/history/events.hpp"
#include "common/history/replayed_calls.hpp"

namespace faultdrill {

/// After this long with no activity, a failed intent no longer claims requests that carry no token.
inline constexpr Duration kQuietGap = 1s;

/// The forms of one intent's token.
struct Tokens {
  std::string word;
  std::string number;
  std::string uuid;
  std::string trace_id;

  explicit Tokens(Random& random);
  /// For `{{token}}`, `{{number}}` and `{{uuid}}`.
  [[nodiscard]] std::optional<Filling> filling(std::string_view name) const;
};

/// The intents of a run as it goes. The driver makes them, and the backend ties requests to them.
class IntentTable {
 public:
  struct Entry {
    std::string tool;
    Tokens tokens;
    size_t attempts = 0;
    /// Whether an attempt carried its token, its trace id or its recorded arguments.
    bool recognised = false;
    bool call_open = false;
    Time last_active{};
    bool is_recorded = false;
  };

  explicit IntentTable(Random random) : random_(random) {}

  /// Nine digits turn up by chance, so the number is searched for only if the tool sends it.
  Id add(std::string tool, bool sends_number);
  [[nodiscard]] const Entry& operator[](Id intent) const { return entries_[intent - 1]; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  void call_began(Id intent);
  /// In place of that, for a call from a recording, which carries no token.
  void recorded_call_began(Id intent, const Json& arguments);
  void call_ended(Id intent, Time now, bool succeeded);
  void attempt_arrived(Id intent, Tie tie, Time now);

  /// Each gives 0 if it finds none.
  [[nodiscard]] Id find_token(std::string_view text) const;
  [[nodiscard]] Id find_trace(std::string_view traceparent) const;
  /// The one intent since a quiet gap among those whose tool could have sent a request.
  Id find_alone(Time now, const std::function<bool(std::string_view tool)>& could_send);

  [[nodiscard]] ReplayedCalls& replayed() { return replayed_; }

 private:
  Random random_;
  Chunks<Entry> entries_;
  boost::unordered_flat_map<std::string_view, Id, std::hash<std::string_view>> by_token_;
  boost::unordered_flat_map<std::string_view, Id, std::hash<std::string_view>> by_trace_;
  std::set<Id> live_;
  ReplayedCalls replayed_;
};

}  // namespace faultdrill
