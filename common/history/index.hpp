#pragma once

#include <vector>

#include "common/base/url.hpp"
#include "common/history/history.hpp"

namespace faultdrill {

struct Call;
struct Intent;

/// A request to the backend, with what became of it.
struct Attempt {
  const RequestArrived* request = nullptr;
  /// Null if it was still open when the history ended.
  const ResponseEnded* response = nullptr;
  const Committed* commit = nullptr;
  /// Null if it could not be tied to one.
  const Call* call = nullptr;

  [[nodiscard]] Time start() const { return request->t; }
  [[nodiscard]] Time end() const { return response ? response->t : kForever; }
  /// When the stack was done with it at the latest, although it may have left the connection open.
  [[nodiscard]] Time settled() const;
  [[nodiscard]] std::string_view path() const { return path_of(request->target); }
  [[nodiscard]] int status() const { return response ? response->status : 0; }
  [[nodiscard]] bool answered() const { return response && response->ending == Ending::answered; }
  [[nodiscard]] bool has_success_status() const { return status() >= 200 && status() < 300; }
  /// A whole 2xx response.
  [[nodiscard]] bool succeeded() const { return answered() && has_success_status(); }
  /// Whether it met a scripted step.
  [[nodiscard]] bool faulted() const { return !request->note.empty(); }
  /// As promises name failures: a status, `reset` or `timeout`. Empty for a success.
  [[nodiscard]] std::string failure_kind() const;
};
using Attempts = std::vector<const Attempt*>;

struct Call {
  const CallSent* sent = nullptr;
  /// Null if it was still open when the history ended.
  const CallEnded* ended = nullptr;
  const Intent* intent = nullptr;
  Attempts attempts;
  /// Whether one of them met a scripted step. Most checks ask it of every call, so the index works it out once.
  bool is_faulted = false;

  [[nodiscard]] Time start() const { return sent->t; }
  [[nodiscard]] Time end() const { return ended ? ended->t : kForever; }
  [[nodiscard]] Duration duration() const { return end() - start(); }
  /// From when it was due, which for an open-loop call may be before it was sent.
  [[nodiscard]] Duration latency() const { return duration() + sent->behind; }
  /// Whether the stack ended it, in whatever way.
  [[nodiscard]] bool answered() const {
    return ended && ended->outcome != Outcome::no_answer && ended->outcome != Outcome::cancelled;
  }
  /// Whether the caller would take it to have worked.
  [[nodiscard]] bool claims_success() const {
    return ended && ended->outcome == Outcome::success && !ended->says_failure;
  }
  /// An agent program's result that the model did not see, or could not make out.
  [[nodiscard]] bool unreadable() const {
    return ended && (ended->outcome == Outcome::unclear || ended->outcome == Outcome::unseen);
  }
  /// Answered without a request to the backend.
  [[nodiscard]] bool rejected() const { return answered() && attempts.empty(); }
  [[nodiscard]] bool faulted() const { return is_faulted; }
  [[nodiscard]] bool has_successful_attempt() const;
  /// It reached the backend, and the caller got the success.
  [[nodiscard]] bool worked() const { return claims_success() && has_successful_attempt(); }
};
using Calls = std::vector<const Call*>;

struct Phase {
  const PhaseStarted* started = nullptr;
  Time end = kForever;
  /// Those of its traffic, without the guards.
  std::vector<const Intent*> intents;

  [[nodiscard]] bool has_fault() const { return !started->fault.empty(); }
};

struct Intent {
  const IntentMade* made = nullptr;
  const ToolInfo* tool = nullptr;
  /// Null before the first phase.
  const Phase* phase = nullptr;
  const TurnEnded* turn = nullptr;
  /// How many times the stack had been started or reset.
  size_t launch = 0;
  Calls calls;
  Attempts lookups;
  /// Its requests that no route took.
  Attempts unrouted;

  [[nodiscard]] bool is_guard() const { return made->purpose == Purpose::guard; }
  /// Its attempts that committed, in the order of their arrival.
  [[nodiscard]] Attempts commits() const;
};

/// A history joined up by intent, call and attempt. It must not outlive the history.
class Index {
 public:
  explicit Index(const History& history);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;

  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] const Chunks<Phase>& phases() const { return phases_; }
  [[nodiscard]] const Chunks<Intent>& intents() const { return intents_; }
  [[nodiscard]] const Chunks<Call>& calls() const { return calls_; }
  /// Every request, in any role; a request's id less 1 is its position.
  [[nodiscard]] const Chunks<Attempt>& requests() const { return requests_; }
  /// Attempts that could not be tied to a call.
  [[nodiscard]] const Attempts& untied() const { return untied_; }

 private:
  void add_intents();
  void add_requests();
  void set_aside_background_requests();

  const History& history_;
  Chunks<Phase> phases_;
  Chunks<Intent> intents_;
  Chunks<Call> calls_;
  Chunks<Attempt> requests_;
  Attempts untied_;
};

}  // namespace faultdrill
