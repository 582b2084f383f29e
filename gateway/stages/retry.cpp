#include "gateway/stages/retry.hpp"

#include <cmath>

#include "common/net/waiting.hpp"

namespace faultdrill::gateway {

constexpr auto names_of(RetryOptions::Writes /*tag*/) { return name_list("safe", "never", "always"); }
constexpr auto names_of(RetryOptions::Jitter /*tag*/) { return name_list("full", "equal", "none"); }

namespace {

struct Retry {
  Loop& loop;
  RetryOptions options;

  [[nodiscard]] bool may_repeat(const Job& job, const Result& result) const {
    const bool has_key = !job.tool.idempotency.empty() && find_value(job.request.headers, job.tool.idempotency);
    const bool still_applying = has_key && job.maybe_committed && result.response.status == 409;
    if (!still_applying && !result.is_one_of(options.on)) return false;
    if (job.tool.effect != Effect::write || options.writes == RetryOptions::Writes::always) return true;
    return options.writes == RetryOptions::Writes::safe && (has_key || !job.maybe_committed);
  }

  Duration backoff(int retry, Random& random) const {
    const Duration ceiling =
        std::min(options.max_backoff, scaled(options.backoff, std::pow(options.growth, std::min(retry, 60) - 1)));
    if (options.jitter == RetryOptions::Jitter::none) return ceiling;
    return scaled(ceiling, options.jitter == RetryOptions::Jitter::full ? random.unit() : (1 + random.unit()) / 2);
  }

  Task<Result> run(Job& job, const Next& next) const {
    for (int attempt = 1;; ++attempt) {
      Result result = co_await next(job);
      if (attempt == options.attempts || !may_repeat(job, result)) co_return result;
      const Duration stated = result.retry_after(options.retry_after, loop.wall_now()).value_or(0s);
      const Time again = loop.now() + std::max(stated, backoff(attempt, job.random));
      if (again >= job.deadline) co_return result;
      co_await sleep_until(loop, again);
    }
  }
};

}  // namespace

const FieldTable kRetryFields{
    "retry",
    {
        {"attempts", kScalar, "Most attempts, the first included. Default: 3."},
        {"on", kScalar | kList, "Statuses, reset or timeout to retry. Default: [408, 429, 5xx, reset, timeout]."},
        {"backoff", kScalar, "The first wait, before jitter. Default: 500ms."},
        {"growth", kScalar, "Factor from one wait to the next. Default: 2."},
        {"max_backoff", kScalar, "The longest wait. Default: 30s."},
        {"jitter", kScalar, "full (default: from 0 to the wait), equal (from half of it) or none."},
        {"retry_after", kScalar | kList, "Forms to honour. Default: [seconds, date, ms]."},
        {"writes", kScalar,
         "safe (default: under an idempotency key, or if it cannot have been applied), never or always."},
    }};

RetryOptions read_retry(const Node& node) {
  const Fields fields(node, kRetryFields);
  RetryOptions options;
  fields.read("attempts", options.attempts, read_count);
  fields.read("on", options.on, read_failure_kinds);
  fields.read("backoff", options.backoff, read_duration);
  fields.read("growth", options.growth, read_positive);
  fields.read("max_backoff", options.max_backoff, read_duration);
  fields.read("jitter", options.jitter, read_enum<RetryOptions::Jitter>);
  fields.read("retry_after", options.retry_after, read_enums<RetryAfterForm>);
  fields.read("writes", options.writes, read_enum<RetryOptions::Writes>);
  return options;
}

Next with_retry(Next next, const Context& context, const RetryOptions& options) {
  return wrap<Retry>(std::move(next), context.loop, options);
}

}  // namespace faultdrill::gateway
