#pragma once

#include <array>

#include "common/base/url.hpp"
#include "common/history/events.hpp"
#include "fakebackend/control/history_folder.hpp"
#include "fakebackend/serve_file.hpp"

// Copies of a session's state, which other threads may read.
namespace faultdrill::control {

struct RouteStatus {
  std::string name;
  std::string match;
  /// Empty while it is healthy.
  std::string script;
  size_t requests = 0;
  size_t faults = 0;
};

struct Counters {
  size_t requests = 0;
  size_t faults = 0;
  size_t commits = 0;
  size_t calls = 0;
  size_t held_requests = 0;
  size_t pending_commits = 0;
  size_t open_calls = 0;
};

struct CounterInfo {
  std::string_view name;
  size_t Counters::* value;
  bool only_grows;
  std::string_view help;
};

inline constexpr std::array<CounterInfo, 7> kCounters{{
    {"requests", &Counters::requests, true, "Requests that reached the backend."},
    {"faults", &Counters::faults, true, "Requests that met a scripted step or the rate limiter."},
    {"commits", &Counters::commits, true, "Writes applied."},
    {"calls", &Counters::calls, true, "Calls marked through the control API."},
    {"held_requests", &Counters::held_requests, false, "Requests that a fault is holding."},
    {"pending_commits", &Counters::pending_commits, false, "Late writes that are still to land."},
    {"open_calls", &Counters::open_calls, false, "Marked calls that have not ended."},
}};

/// How a history would end now.
struct EndSoFar {
  Time t{};
  Duration elapsed{};
  /// What is still under way, or nothing.
  std::string unfinished;

  [[nodiscard]] RunEnded event() const {
    return {{t}, unfinished.empty() ? RunEnd::complete : RunEnd::interrupted, unfinished, elapsed};
  }
};

/// A history as far as it has been written.
struct Snapshot {
  std::shared_ptr<const HistoryFile> file;
  /// The end of a line.
  size_t bytes = 0;
  std::shared_ptr<const ServeFile> setup;
  EndSoFar ending;
  /// Until the last late write lands.
  Duration settles_in{};
};

struct Status {
  std::string session;
  Address backend;
  bool refusing = false;
  Counters counters;
  std::vector<RouteStatus> routes;
  Snapshot history;
};

/// In Prometheus's text format.
std::string metrics_text(const std::vector<Status>& sessions);

}  // namespace faultdrill::control
