#pragma once

#include <optional>
#include <vector>

#include "common/history/events.hpp"
#include "fakebackend/faults/step.hpp"
#include "fakebackend/recent.hpp"

namespace faultdrill {

/// Stands for whichever backend an intent reaches first.
inline constexpr std::string_view kFirstBackend = "first-reached";

/// The faults on a route: steps that successive attempts take, behind an optional rate limiter.
struct Script {
  enum class Per : uint8_t { intent, key, route, header };

  std::vector<Step> steps;
  bool repeats = false;
  Per per = Per::route;
  std::string header;
  /// The one backend that is faulted, kFirstBackend, or empty for all.
  std::string backend;
  std::optional<RateLimiter::Options> rate_limit;

  [[nodiscard]] bool empty() const { return steps.empty() && !rate_limit; }
  /// For people. Empty if the route is healthy.
  [[nodiscard]] std::string text() const;
  /// Whether an attempt can get anything but a whole 2xx response.
  [[nodiscard]] bool fails() const;
};

/// The keys that routes and phases share.
std::vector<Field> script_fields();
Script read_script_fields(const Fields& fields, Script::Per default_per);
std::vector<Step> read_steps(const Node& node);

/// A script, and how far each caller has come in it.
class ScriptRun {
 public:
  struct Caller {
    Id intent = 0;
    std::string_view key;
    std::string_view backend;
    const HttpMessage* request = nullptr;
  };

  ScriptRun(Script script, Random random);

  /// The step that this attempt meets, or null. `random` becomes the stream for its other draws.
  std::shared_ptr<const Step> take(const Caller& caller, Time now, Random& random);
  /// Whether the caller's next step drops its request unread.
  [[nodiscard]] bool drops_unread(const Caller& caller) const;

 private:
  struct Cursor {
    uint64_t taken = 0;
    std::string first_backend;
  };

  [[nodiscard]] std::string cursor_name(const Caller& caller) const;
  const Step* step_at(const std::string& cursor_name, uint64_t position, Random& random) const;

  std::shared_ptr<const Script> script_;
  Random random_;
  std::optional<RateLimiter> limiter_;
  Recent<Cursor> cursors_{64 << 20};
};

}  // namespace faultdrill
