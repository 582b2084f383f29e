#pragma once

#include "common/history/recorder.hpp"
#include "driver/connection.hpp"
#include "driver/meanings.hpp"
#include "driver/model/result_reader.hpp"

namespace faultdrill {

/// Plays the caller: it makes intents and calls, and records them.
class Driver {
 public:
  struct Manner {
    Purpose purpose{};
    /// Repeat a failed call as the scripted agent does.
    bool agent = false;
    std::optional<Duration> cancel_after;
    /// When open-loop traffic wanted it sent.
    std::optional<Time> scheduled;
    /// Runs before the first call.
    std::function<void(Id intent)> on_intent;
  };

  /// How an intent's last call ended.
  struct Result {
    Id intent = 0;
    Outcome outcome{};
    bool succeeded = false;
    size_t attempts = 0;
    bool do_not_retry = false;
    /// The agent reached its step limit.
    bool looped = false;
    std::optional<Duration> stated_wait;
    int status = 0;
    std::string excerpt;
    Reply::Then then{};
  };

  Driver(Loop& loop, Recorder& recorder, IntentTable& intents, const Secrets& secrets, const Patterns& patterns)
      : loop_(loop), recorder_(recorder), intents_(intents), secrets_(secrets), patterns_(patterns) {}

  /// The connection must outlive the calls made on it.
  void use(Connection& connection) { connection_ = &connection; }
  Task<Result> pursue(const ToolOptions& tool, Manner manner);

  /// When a call that made an attempt last ended.
  [[nodiscard]] Time last_reached() const { return last_reached_; }

 private:
  Task<Result> call(const ToolOptions& tool, Id intent, const Manner& manner);
  Task<Reply> await_reply(const ToolOptions& tool, Id intent, const Manner& manner);
  Result record(Id call, Id intent, const Reply& reply);

  Loop& loop_;
  Recorder& recorder_;
  IntentTable& intents_;
  const Secrets& secrets_;
  const Patterns& patterns_;
  Meanings meanings_{patterns_};
  model::ResultReader reader_{recorder_.history(), patterns_};
  Connection* connection_ = nullptr;
  Id calls_ = 0;
  Time last_reached_{};
};

}  // namespace faultdrill
