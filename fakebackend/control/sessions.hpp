#pragma once

#include "fakebackend/control/session.hpp"

namespace faultdrill::control {

/// The sessions of one server. Only the loop may use it.
class Sessions {
 public:
  struct Options {
    /// What each session starts with.
    ServeFile file;
    /// Of the default session. The others listen on the same host.
    Address address;
    uint64_t seed = 0;
    /// Where the histories stay. Empty if they need not.
    std::filesystem::path folder;
    /// As in BackendOptions, where the one backend has no name.
    std::map<std::string, Url> upstreams;
  };

  /// Opens the default session. Throws Error.
  Sessions(Loop& loop, const Options& options);
  ~Sessions() { loop_.watch_lag(nullptr); }
  Sessions(const Sessions&) = delete;
  Sessions& operator=(const Sessions&) = delete;

  /// Each throws Rejection. An empty name is chosen here, and port 0 is a free one.
  Session& operator[](std::string_view name);
  Session& add(std::string name, uint16_t port);
  void remove(const std::string& name);

  [[nodiscard]] const std::shared_ptr<const ServeFile>& first_setup() const { return setup_; }
  std::vector<Status> statuses();
  /// Ends every session.
  Totals close();

 private:
  Loop& loop_;
  std::shared_ptr<const ServeFile> setup_;
  Address address_;
  std::map<std::string, Url> upstreams_;
  uint64_t seed_;
  HistoryFolder folder_;
  size_t unnamed_ = 0;
  std::map<std::string, Session, std::less<>> sessions_;
};

}  // namespace faultdrill::control
