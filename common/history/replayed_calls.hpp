#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "common/base/url.hpp"
#include "common/history/events.hpp"

namespace faultdrill {

/// The calls from a recording that may still make a request: those that are open, and the latest that failed.
class ReplayedCalls {
 public:
  struct Call {
    Id intent = 0;
    std::string tool;
    /// From argument_values().
    Pairs values;
  };
  struct Found {
    /// 0 if the tie is `none` or `ambiguous`.
    Id intent = 0;
    Tie tie = Tie::none;
  };

  void began(Call call);
  void ended(Id intent, bool succeeded);
  /// A call to that tool was seen to make a request on the other tool's route.
  void note_step(const std::string& tool, const std::string& route_of) { steps_.emplace(tool, route_of); }

  [[nodiscard]] bool empty() const { return open_.empty() && failed_.empty(); }
  /// Whose request it is. `routes_of` are the tools whose routes take it.
  [[nodiscard]] Found find(std::string_view searchable, const std::vector<std::string>& routes_of) const;

 private:
  [[nodiscard]] bool could_send(const Call& call, const std::vector<std::string>& routes_of) const;

  std::vector<Call> open_;
  /// The latest first.
  std::deque<Call> failed_;
  std::set<std::pair<std::string, std::string>> steps_;
};

}  // namespace faultdrill
