#pragma once

#include "fakebackend/control/call_marks.hpp"
#include "fakebackend/control/status.hpp"

namespace faultdrill::control {

/// One history of a session, with all that a reset forgets: the ledger, the scripts and the marked calls.
class Recording {
 public:
  struct Options {
    std::shared_ptr<const ServeFile> setup;
    std::shared_ptr<HistoryFile> file;
    uint64_t seed = 0;
    /// Differs from one history to the next, so that a stray retry is never tied to a later call.
    Random tokens;
    std::map<std::string, Url> upstreams;
  };

  Recording(Loop& loop, Options options);

  [[nodiscard]] Backend& backend() { return backend_; }
  [[nodiscard]] const std::shared_ptr<const ServeFile>& setup() const { return options_.setup; }

  /// On the route of that name, or on each. Throws Rejection if there is none.
  void set_script(const std::string& route, const Script& script);
  /// Records which faults are set now.
  void record_phase(bool refusing);
  [[nodiscard]] bool refusing() const { return refusing_; }
  void record_lag(Duration lag);

  /// Each throws Rejection.
  Tokens begin_call(CallStart start);
  size_t end_call(const std::string& token, const CallEnd& end) { return calls_.end(token, end, refusing_); }

  [[nodiscard]] Counters counters() const;
  [[nodiscard]] std::vector<RouteStatus> routes() const;
  Snapshot snapshot();

  /// Writes the last line. No request may be held.
  void close(HistoryFolder& folder, bool keep_if_empty);

 private:
  struct Fault {
    std::string text;
    bool fails = false;
  };

  Recorder::Options recorder_options();
  [[nodiscard]] std::vector<size_t> positions_of(const std::string& route) const;
  [[nodiscard]] EndSoFar end_so_far() const;

  Loop& loop_;
  Options options_;
  Time start_;
  /// A flush that the recorder has put off may come after this has gone.
  std::shared_ptr<void> alive_ = std::make_shared<int>();
  Recorder recorder_;
  Secrets secrets_;
  IntentTable intents_;
  Backend backend_;
  CallMarks calls_;
  /// By the route's position.
  std::vector<Fault> faults_;
  bool refusing_ = false;
};

}  // namespace faultdrill::control
