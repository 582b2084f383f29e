#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include "common/base/random.hpp"
#include "common/config/route_pattern.hpp"
#include "common/config/template.hpp"
#include "common/config/values.hpp"
#include "common/net/http.hpp"
#include "common/net/loop.hpp"

namespace faultdrill::gateway {

struct Tool {
  std::string name;
  RoutePattern route;
  Effect effect{};
  /// The header that the backend deduplicates on, or empty.
  std::string idempotency;
  std::optional<RoutePattern> lookup;

  /// As its route has it, braces and all.
  [[nodiscard]] std::string_view path() const {
    return std::string_view(route.text()).substr(route.method().size() + 1);
  }
};

/// One call on its way through the stages.
struct Job {
  const Tool& tool;
  HttpMessage request;
  /// Asks whether the write has committed.
  std::optional<HttpMessage> lookup;
  Random random;
  /// Empty for the first backend.
  std::string backend;
  Time deadline = kForever;
  /// A write has been sent and nothing shows that it was not applied.
  bool maybe_committed = false;
  /// If set, it sees the response once its headers are in, and again as its body grows.
  std::function<void(const HttpMessage&)> on_progress;
  /// The response that it saw did not come to its end.
  bool broke_off = false;
};

struct Result {
  enum class Kind : uint8_t { response, refused, reset, timeout, circuit_open, throttled, disabled };

  Kind kind{};
  HttpMessage response;
  /// When the gateway itself rejects a call: how long that is likely to last.
  Duration wait{};
  /// What the caller is told about an answer that is not fresh.
  std::string label;
  /// The connection was lost after the headers had come.
  bool cut_short = false;

  [[nodiscard]] bool succeeded() const { return kind == Kind::response && is_success(response.status); }
  /// The gateway turned it away, so it says nothing about the backend.
  [[nodiscard]] bool rejected() const { return kind >= Kind::circuit_open; }
  /// The caller's own fault: a 4xx other than 408 and 429.
  [[nodiscard]] bool callers_fault() const;
  /// Whether it is one of these statuses, `reset` or `timeout`. A refused connection counts as a reset.
  [[nodiscard]] bool is_one_of(const std::vector<std::string>& failures) const;
  /// `wait`, for a Retry-After header.
  [[nodiscard]] std::string wait_in_seconds() const;
  /// The wait that the response states in one of these forms.
  [[nodiscard]] std::optional<Duration> retry_after(const std::vector<RetryAfterForm>& forms, WallTime now) const;
};

/// The rest of the pipeline. Cancelling the task ends the work.
using Next = std::function<Task<Result>(Job&)>;
using Stage = std::function<Task<Result>(Job&, const Next&)>;

/// What stages share.
struct Context {
  Loop& loop;
  Fillings fillings;
  /// Where relative paths start.
  std::filesystem::path folder;
  /// If set, it is told when a connection cannot even be tried, which then counts as refused. If not, the loop throws.
  std::function<void(std::string_view)> on_trouble;
  /// Where in the layers the stage stands.
  std::string place;
  std::shared_ptr<std::map<std::string, std::weak_ptr<void>>> kept = std::make_shared<decltype(kept)::element_type>();

  [[nodiscard]] Context within(std::string_view part) const;

  /// The state that a living stage keeps at this place, or else a new one. So it outlasts an edit of the policy.
  template <typename State>
  [[nodiscard]] std::shared_ptr<State> keep() const {
    std::weak_ptr<void>& slot = (*kept)[place + typeid(State).name()];
    auto state = slot.expired() ? std::make_shared<State>() : std::static_pointer_cast<State>(slot.lock());
    slot = state;
    return state;
  }
};

/// Wraps `next` in a stage: a class with `Task<Result> run(Job&, const Next&)`, which then lives as long as the result.
template <typename Class, typename... Arguments>
Next wrap(Next next, Arguments&&... arguments) {
  return [stage = std::make_shared<Class>(std::forward<Arguments>(arguments)...), next = std::move(next)](Job& job) {
    return stage->run(job, next);
  };
}

}  // namespace faultdrill::gateway
