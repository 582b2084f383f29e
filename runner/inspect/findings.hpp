#pragma once

#include <map>

#include "common/history/events.hpp"
#include "common/history/run_info.hpp"
#include "runner/inspect/estimate.hpp"

// What `inspect` measures. An empty optional was not measured, or does not apply.
namespace faultdrill::inspect {

/// What turns healthy calls away.
struct Limits {
  /// Healthy calls that went through in a row.
  int calls_in_a_row = 0;
  std::optional<Rate> rate;
  /// Set for a token bucket, and not for a window.
  std::optional<int> burst;
  std::optional<Estimate> concurrency;
};

/// `added` is the same span on top of every wait; `scaled` is a share of each wait, and `full` all of it.
enum class Jitter : uint8_t { none, unclear, added, scaled, full };
constexpr auto names_of(Jitter /*tag*/) { return name_list("none", "unclear", "added", "scaled", "full"); }

struct Backoff {
  /// The shortest and the longest wait that was seen before each retry.
  std::vector<std::pair<Duration, Duration>> waits;
  size_t calls = 0;
  /// If so, `base` is about the second retry.
  bool first_is_immediate = false;
  /// The first wait before jitter.
  Estimate base;
  std::optional<Estimate> growth;
  Estimate cap;
  Jitter jitter{};
  /// Jitter included.
  Estimate shortest;
  Estimate longest;
};

enum class Heed : uint8_t { waits, gives_up, ignores };
constexpr auto names_of(Heed /*tag*/) { return name_list("waits", "gives_up", "ignores"); }

struct RetryAfterUse {
  /// Without the forms that could not be told from the stack's own backoff.
  std::map<RetryAfterForm, Heed> forms;
  /// The longest wait that it keeps, and what it does about a longer one: `waits` is for the cap.
  std::optional<Estimate> cap;
  Heed beyond_cap{};
};

struct Timeout {
  Estimate after;
  /// Whether it is for silence only, so that a response that drips outlasts it.
  std::optional<bool> is_idle;
};

struct Timeouts {
  std::optional<Timeout> headers;
  std::optional<Timeout> body;
  std::optional<Estimate> total;
};

enum class KeyUse : uint8_t { none, sent, stable, changes, shared };
constexpr auto names_of(KeyUse /*tag*/) { return name_list("none", "sent", "stable", "changes", "shared"); }

struct Retries {
  std::optional<Estimate> attempts;
  /// By the names that promises give failures.
  std::map<std::string, Estimate> by_fault;
  std::optional<Backoff> backoff;
  RetryAfterUse retry_after;
  Timeouts timeouts;
  std::optional<KeyUse> key;
};

/// From the simplest. The last is a share of the latest calls, however old they are.
enum class Rule : uint8_t { in_a_row, in_window, ratio, ratio_of_latest };
constexpr auto names_of(Rule /*tag*/) { return name_list("in_a_row", "in_window", "ratio", "ratio_of_latest"); }

struct Threshold {
  Rule rule{};
  BreakerCounts counts{};
  /// Failures; or, with a ratio, the calls before it applies.
  Estimate count;
  std::optional<Estimate> ratio;
  std::optional<Estimate> window;
};

struct Breaker {
  /// Failed calls after which none was rejected, for each fault that was not seen to open it.
  std::map<std::string, int> closed_after;
  /// Empty if no breaker was seen.
  std::vector<std::string> trips_on;
  /// Empty if no known rule fits what was seen.
  std::optional<Threshold> threshold;
  std::optional<Estimate> open_for;
  std::optional<Estimate> probes;
  std::optional<Estimate> closes_after;
  std::optional<BreakerScope> scope;
  /// The other tools that it shut out.
  std::vector<std::string> shared_with;
};

struct ToolFindings {
  ToolInfo tool;
  Limits limits;
  Retries retries;
  Breaker breaker;
};

struct Inspection {
  std::vector<ToolFindings> tools;
  /// What was left unmeasured, and why.
  std::vector<std::string> notes;
  /// The worst way in which a study ended.
  RunEnd end{};
  Duration simulated{};
  /// Why idle time was not skipped, or empty.
  std::string real_time;
};

}  // namespace faultdrill::inspect
