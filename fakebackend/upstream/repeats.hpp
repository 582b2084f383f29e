#pragma once

#include <map>

#include "fakebackend/ledger.hpp"

namespace faultdrill {

/// Tells from a real service's answers whether it applied a write again or deduplicated it. Equal answers alone prove
/// nothing: a service that ignores keys may say `{"ok": true}` each time.
class Repeats {
 public:
  enum class Kind : uint8_t { fresh, replay, unclear, replay_of_unseen };

  /// For each write that the service accepted. `key` may be empty.
  Kind classify(const std::string& route, const std::string& key, const HttpMessage& request,
                const HttpMessage& answer);

 private:
  struct Value {
    std::string text;
    /// Without what it echoes of the request.
    std::string own;
  };
  struct Accepted {
    int status = 0;
    /// Those that could name a record or count records, by their place in the answer.
    std::map<std::string, Value> values;
    bool says_duplicate = false;
  };
  using Kept = std::shared_ptr<const Accepted>;
  struct LastTwo {
    Kept latest;
    Kept before_latest;
  };

  static Accepted read(const HttpMessage& request, const HttpMessage& answer);
  /// `other` is the answer to a different write, or null.
  static Kind compare(const Accepted& first, const Accepted& again, const Accepted* other);

  std::map<std::string, LastTwo> by_route_;
  Recent<Kept> by_route_and_key_{kLedgerBudget};
};

}  // namespace faultdrill
