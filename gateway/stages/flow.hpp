#pragma once

#include "gateway/expression.hpp"
#include "gateway/stages/backoff.hpp"
#include "gateway/stages/destinations.hpp"
#include "gateway/stages/replies.hpp"

// A policy that is a small program, for what fixed stages cannot say: conditions, variables and a choice of backends.
namespace faultdrill::gateway::flow {

struct Step;
using Steps = std::vector<Step>;

struct Assign {
  std::string variable;
  Expression value;
};

/// Names the destination of later forwards.
struct Select {
  Expression destination;
};

/// Runs the first case whose condition holds.
struct Branch {
  struct Case {
    Expression condition;
    Steps steps;
  };
  std::vector<Case> cases;
};

/// Runs its steps, and again while the condition holds.
struct Repeat {
  Expression condition;
  int attempts = 1;
  Backoff backoff;
  Steps steps;
};

/// Runs its steps for at most so many calls at a time, and raises 429 for the rest.
struct Gate {
  int most = 1;
  Steps steps;
};

/// Raises `status` for calls beyond the rate.
struct Limit {
  RateLimiter::Options rate;
  Expression key;
  /// If set, a call is counted only when it ends, and only if this holds.
  std::optional<Expression> counts_if;
  int weight = 1;
  int status = 429;
  /// Names of response headers; each may be empty.
  std::string wait_header = "Retry-After";
  std::string remaining_header;
  std::string total_header;
};

/// One attempt.
struct Forward {
  Duration timeout = kForever;
  /// If not, the timeout ends with the response's headers.
  bool times_body = false;
  /// If not, only the first forward has the request's body.
  bool keeps_request_body = true;
  /// If not, a 2xx goes to the caller as it arrives.
  bool buffers_response = true;
  /// What is raised: a timeout or a lost connection; a status from 400.
  bool raises_failure = true;
  bool raises_status = false;
};

/// Changes the request's or the response's header, or the response's status or body.
struct Edit {
  enum class Part : uint8_t { request_header, response_header, status, body };
  Part part{};
  std::string header;
  /// Null removes a header.
  Expression value;
};

/// Puts an empty 200 in place of the response.
struct Discard {};
/// Answers with the response as it stands.
struct Finish {};

struct Step {
  std::variant<Assign, Select, Branch, Repeat, Gate, Limit, Forward, Edit, Discard, Finish> action;
};

struct Flow {
  Steps steps;
  /// They run in place of the remaining steps once something is raised.
  Steps on_error;
  /// The first serves until another is selected.
  std::vector<Destination> destinations;
};

Next with_flow(Next next, const Context& context, const Flow& flow, const ReplyOptions& replies);

}  // namespace faultdrill::gateway::flow
