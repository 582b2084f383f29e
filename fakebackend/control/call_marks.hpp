#pragma once

#include <map>

#include "fakebackend/backend.hpp"

namespace faultdrill::control {

/// What a client says before a call.
struct CallStart {
  /// Empty if there is only one.
  std::string route;
  bool guard = false;
  bool alone = false;
};
extern const FieldTable kCallStartFields;
CallStart read_call_start(const Node& node);

enum class Told : uint8_t { success, fallback, failure, unknown, cancelled };
constexpr auto names_of(Told /*tag*/) { return name_list("success", "fallback", "failure", "unknown", "cancelled"); }

/// What it says after it.
struct CallEnd {
  Told outcome{};
  int status = 0;
  std::string text;
  std::string markers;
};
extern const FieldTable kCallEndFields;
CallEnd read_call_end(const Node& node);

/// Records the calls that a client marks, as the driver records its own. Each is one intent.
class CallMarks {
 public:
  CallMarks(Loop& loop, Recorder& recorder, const Secrets& secrets, IntentTable& intents)
      : loop_(loop), recorder_(recorder), secrets_(secrets), intents_(intents) {}

  /// `start.route` must be a tool of the history.
  Id begin(const CallStart& start);
  /// Gives the call's attempts so far. Throws Rejection unless that token's call is open and can be judged.
  size_t end(const std::string& token, const CallEnd& end, bool backend_refuses);

  [[nodiscard]] size_t begun() const { return begun_; }
  [[nodiscard]] size_t open() const { return open_.size(); }

 private:
  Loop& loop_;
  Recorder& recorder_;
  const Secrets& secrets_;
  IntentTable& intents_;
  size_t begun_ = 0;
  std::map<std::string, Id> open_;
};

}  // namespace faultdrill::control
