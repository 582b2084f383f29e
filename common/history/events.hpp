#pragma once

#include <cstdint>
#include <string_view>

#include "common/base/names.hpp"
#include "common/base/time.hpp"

// Each event lists its fields once, in `fields`, for the writer, the reader and the string pool. docs/history.md
// describes them. Names on disk are part of the format.
namespace faultdrill {

/// Counts from 1 within its kind; 0 means none.
using Id = uint32_t;
/// Keyed for one run, and 48 bits wide so that JSON readers keep it exact; 0 means none.
using Digest = uint64_t;

struct Event {
  Time t{};
  /// Its line in the history file, which orders events that have the same time.
  uint32_t line = 0;
};

/// The stack was launched or reset, and remembers nothing.
struct StackStarted : Event {
  static constexpr std::string_view kName = "stack";
  void fields(auto& /*visit*/) {}
};

struct PhaseStarted : Event {
  static constexpr std::string_view kName = "phase";
  std::string_view name;
  /// Empty while the backend is healthy.
  std::string_view fault;
  /// Whether the fault is a failure, and not just slowness.
  bool fails = false;
  bool refused = false;

  void fields(auto& visit) {
    visit("name", name);
    visit("fault", fault);
    visit("fails", fails);
    visit("refused", refused);
  }
};

/// The kill switch was thrown, one way or the other.
struct SwitchSet : Event {
  static constexpr std::string_view kName = "switch";
  bool enabled = false;

  void fields(auto& visit) { visit("enabled", enabled); }
};

/// A guard is a fault-free call that shows the stack to be working.
enum class Purpose : uint8_t { traffic, guard };
constexpr auto names_of(Purpose /*tag*/) { return name_list("traffic", "guard"); }

struct IntentMade : Event {
  static constexpr std::string_view kName = "intent";
  Id id = 0;
  std::string_view tool;
  std::string_view token;
  Purpose purpose{};
  // For a call from a recording:
  /// Its number there.
  Id recorded = 0;
  Id conversation = 0;
  /// The stack may have seen the same call before.
  bool repeat = false;
  /// JSON, for replaying this history. Empty if they seem to hold a secret, or are long.
  std::string_view arguments;

  void fields(auto& visit) {
    visit("id", id);
    visit("tool", tool);
    visit("token", token);
    visit("purpose", purpose);
    visit("recorded", recorded);
    visit("conversation", conversation);
    visit("repeat", repeat);
    visit("arguments", arguments);
  }
};

struct CallSent : Event {
  static constexpr std::string_view kName = "call";
  Id id = 0;
  Id intent = 0;
  /// How far behind its schedule an open-loop call was sent, from 1 us. 0 for other calls.
  Duration behind{};

  void fields(auto& visit) {
    visit("id", id);
    visit("intent", intent);
    visit("behind", behind);
  }
};

enum class Outcome : uint8_t {
  success,
  tool_error,
  rpc_error,
  http_error,
  broken,
  malformed,
  no_answer,
  cancelled,
  // The rest come from agent programs, whose results need carry no error flag.
  /// A result that tells of a failure in words.
  worded_failure,
  /// A result that reads as neither success nor failure.
  unclear,
  /// The program went on, or ended its turn, without showing the model a result.
  unseen
};
constexpr auto names_of(Outcome /*tag*/) {
  return name_list("success", "tool_error", "rpc_error", "http_error", "broken", "malformed", "no_answer", "cancelled",
                   "worded_failure", "unclear", "unseen");
}

struct CallEnded : Event {
  static constexpr std::string_view kName = "answer";
  Id call = 0;
  Outcome outcome{};
  /// An HTTP status or a JSON-RPC error code.
  int status = 0;
  bool says_failure = false;
  bool do_not_retry = false;
  bool unknown_outcome = false;
  bool fallback = false;
  bool has_retry_after = false;
  /// The body markers in the whole result: `<7` for the start of request 7's body, `7>` for its end.
  std::string_view markers;
  /// Of the result without its token.
  Digest shape = 0;
  std::string_view text;

  void fields(auto& visit) {
    visit("call", call);
    visit("outcome", outcome);
    visit("status", status);
    visit("says_failure", says_failure);
    visit("do_not_retry", do_not_retry);
    visit("unknown_outcome", unknown_outcome);
    visit("fallback", fallback);
    visit("has_retry_after", has_retry_after);
    visit("markers", markers);
    visit("shape", shape);
    visit("text", text);
  }
};

enum class TurnEnd : uint8_t {
  succeeded,
  told_to_stop,
  wait_too_long,
  step_limit,
  no_answer,
  program_stopped,
  unclear
};
constexpr auto names_of(TurnEnd /*tag*/) {
  return name_list("succeeded", "told_to_stop", "wait_too_long", "step_limit", "no_answer", "program_stopped",
                   "unclear");
}

/// The scripted agent stopped calling for an intent.
struct TurnEnded : Event {
  static constexpr std::string_view kName = "turn";
  Id intent = 0;
  TurnEnd reason{};

  void fields(auto& visit) {
    visit("intent", intent);
    visit("reason", reason);
  }
};

enum class Role : uint8_t { attempt, lookup, support, unrouted };
constexpr auto names_of(Role /*tag*/) { return name_list("attempt", "lookup", "support", "unrouted"); }

/// `arguments` is by the values of a recorded call. `ambiguous` is no tie: several recorded calls could have sent it.
enum class Tie : uint8_t { none, token, trace, alone, arguments, ambiguous };
constexpr auto names_of(Tie /*tag*/) { return name_list("none", "token", "trace", "alone", "arguments", "ambiguous"); }

struct RequestArrived : Event {
  static constexpr std::string_view kName = "request";
  Id id = 0;
  Id intent = 0;
  Role role{};
  Tie tie{};
  /// Whether its backend has an upstream.
  bool upstream = false;
  std::string_view backend;
  std::string_view tool;
  std::string_view method;
  std::string_view target;
  std::string_view body;
  /// The scripted step that it met, or, for an unrouted request, the nearest route.
  std::string_view note;
  /// Of the method, path, query and parsed body, volatile fields aside. 0 if the body was not read.
  Digest payload = 0;
  Digest key = 0;
  Digest credentials = 0;

  void fields(auto& visit) {
    visit("id", id);
    visit("intent", intent);
    visit("role", role);
    visit("tie", tie);
    visit("backend", backend);
    visit("tool", tool);
    visit("method", method);
    visit("target", target);
    visit("body", body);
    visit("note", note);
    visit("payload", payload);
    visit("key", key);
    visit("credentials", credentials);
    visit("upstream", upstream);
  }
};

enum class Ending : uint8_t { answered, reset, closed, garbage, client_left };
constexpr auto names_of(Ending /*tag*/) { return name_list("answered", "reset", "closed", "garbage", "client_left"); }

struct ResponseEnded : Event {
  static constexpr std::string_view kName = "response";
  Id request = 0;
  /// 0 unless all the headers were sent.
  int status = 0;
  Ending ending{};
  /// The stored answer to an idempotency key.
  bool replayed = false;
  /// The answer was a stream, and a fault kept some of its events back.
  bool cut_stream = false;
  /// How long before this event the headers were sent.
  Duration since_head{};
  /// The wait that the headers asked for, from when they were sent, and its form.
  Duration retry_after{};
  std::string_view retry_form;

  void fields(auto& visit) {
    visit("request", request);
    visit("status", status);
    visit("ending", ending);
    visit("replayed", replayed);
    visit("since_head", since_head);
    visit("retry_after", retry_after);
    visit("retry_form", retry_form);
    visit("cut_stream", cut_stream);
  }
};

struct Committed : Event {
  static constexpr std::string_view kName = "commit";
  Id id = 0;
  Id request = 0;

  void fields(auto& visit) {
    visit("id", id);
    visit("request", request);
  }
};

/// The upstream did something with a request that leaves a verdict in doubt.
struct UpstreamDoubted : Event {
  static constexpr std::string_view kName = "upstream";
  Id request = 0;
  std::string_view problem;
  /// It worked, but did not show whether it applied a write with a repeated key again.
  bool unclear_repeat = false;

  void fields(auto& visit) {
    visit("request", request);
    visit("problem", problem);
    visit("unclear_repeat", unclear_repeat);
  }
};

/// The harness got the processor this much later than it asked.
struct Lagged : Event {
  static constexpr std::string_view kName = "lag";
  Duration by{};

  void fields(auto& visit) { visit("by", by); }
};

struct ClockSkipped : Event {
  static constexpr std::string_view kName = "skip";
  Duration by{};

  void fields(auto& visit) { visit("by", by); }
};

/// How long in all one cause kept a launched stack's clock at its real speed.
struct ClockHeld : Event {
  static constexpr std::string_view kName = "held";
  Duration by{};
  std::string_view cause;

  void fields(auto& visit) {
    visit("by", by);
    visit("cause", cause);
  }
};

enum class RunEnd : uint8_t { complete, skipped, interrupted, error };
constexpr auto names_of(RunEnd /*tag*/) { return name_list("complete", "skipped", "interrupted", "error"); }

/// The last line. A history without it was cut short.
struct RunEnded : Event {
  static constexpr std::string_view kName = "end";
  RunEnd state{};
  std::string_view reason;
  /// Real time.
  Duration elapsed{};
  /// Why idle time was not skipped, or empty.
  std::string_view real_time;

  void fields(auto& visit) {
    visit("state", state);
    visit("reason", reason);
    visit("elapsed", elapsed);
    visit("real_time", real_time);
  }
};

}  // namespace faultdrill
