#pragma once

#include "fakebackend/control/recording.hpp"

namespace faultdrill::control {

/// A backend port of its own. It outlives its recordings, so a reset drops no connection. Only the loop may use it.
class Session {
 public:
  struct Options {
    std::string name;
    Address address;
    uint64_t seed = 0;
    std::map<std::string, Url> upstreams;
  };

  /// Listens at once. Throws Error.
  Session(Loop& loop, HistoryFolder& folder, Options options, std::shared_ptr<const ServeFile> setup);

  [[nodiscard]] const Address& address() const { return http_->address(); }
  [[nodiscard]] Recording& recording() { return *recording_; }
  Status status();

  /// Begins a new history with these routes. Requests that are held end in the old one.
  void restart(std::shared_ptr<const ServeFile> setup);
  /// On the route of that name, or on each.
  void set_script(const std::string& route, const Script& script);
  void refuse();
  /// Clears the scripts, listens again, and lets go of the requests that are held.
  void heal();
  /// Stops listening and ends its histories.
  void close(bool keep_if_empty);

 private:
  void set_refusing(bool refusing);
  void follow_refusal(const ServeFile::Refusal& refusal);
  void close_retired();

  Loop& loop_;
  HistoryFolder& folder_;
  Options options_;
  uint64_t recordings_ = 0;
  std::unique_ptr<Recording> recording_;
  std::list<std::unique_ptr<Recording>> retired_;
  Timer next_closing_;
  Timer next_refusal_change_;
  /// Last, because its requests point into the recordings.
  std::optional<HttpServer> http_;
};

}  // namespace faultdrill::control
