#include "gateway/stages/retry.hpp"

#include "common/net/waiting.hpp"

namespace faultdrill::gateway {

constexpr auto names_of(RetryOptions::Writes /*tag*/) { return name_list("safe", "never", "always"); }

namespace {

struct Retry {
  Loop& loop;
  RetryOptions options;

  [[nodiscard]] bool may_repeat(const Job& job, const Result& result) const {
    if (!options.covers(job.request.method, job.tool.effect) || (result.cut_short && !options.repeats_cut_body))
      return false;
    const bool has_key = !job.tool.idempotency.empty() && find_value(job.request.headers, job.tool.idempotency);
    const bool still_applying =
        options.polls_conflict && has_key && job.maybe_committed && result.response.status == 409;
    if (!still_applying && !result.is_one_of(options.on)) return false;
    return job.tool.effect != Effect::write || options.writes == RetryOptions::Writes::always || has_key ||
           !job.maybe_committed;
  }

  [[nodiscard]] Duration wait_after(const Result& result, Duration backoff) const {
    const std::optional<Duration> stated = result.retry_after(options.retry_after, loop.wall_now());
    return stated && (options.stated_wait_wins || *stated > backoff) ? *stated : backoff;
  }

  Task<Result> run(Job& job, const Next& next) const {
    double draw = 0;
    for (int attempt = 1;; ++attempt) {
      Result result = co_await next(job);
      if (attempt == options.attempts || !may_repeat(job, result)) co_return result;
      const double previous_draw = draw;
      if (options.backoff.jitter != Backoff::Jitter::none) draw = job.random.unit();
      const Time again = loop.now() + wait_after(result, options.backoff.wait(attempt, draw, previous_draw));
      if (again >= job.deadline && options.gives_up_early) co_return result;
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
        {"step", kScalar, "Added to each wait after the first. With growth: 1, the waits are linear."},
        {"step_growth", kScalar, "Factor from one step to the next. Default: 1."},
        {"min_backoff", kScalar, "The shortest wait."},
        {"max_backoff", kScalar, "The longest wait. Default: 30s."},
        {"first_fast", kScalar, "true: the first retry does not wait."},
        {"jitter", kScalar,
         "full (default: from 0 to the wait), equal (from half of it), band (from the wait before), quarter (25% "
         "either way), step (20% of the steps either way), decorrelated or none."},
        {"retry_after", kScalar | kList, "Forms to honour. Default: [seconds, date, ms]."},
        {"except_methods", kScalar | kList, "Methods that are never repeated."},
        {"writes", kScalar,
         "safe (default: under an idempotency key, or if it cannot have been applied), never or always."},
    }};

RetryOptions read_retry(const Node& node) {
  const Fields fields(node, kRetryFields);
  RetryOptions options;
  fields.read("attempts", options.attempts, read_count);
  fields.read("on", options.on, read_failure_kinds);
  fields.read("backoff", options.backoff.first, read_duration);
  fields.read("growth", options.backoff.growth, read_positive);
  fields.read("step", options.backoff.step, read_duration);
  fields.read("step_growth", options.backoff.step_growth, read_positive);
  fields.read("min_backoff", options.backoff.least, read_duration);
  fields.read("max_backoff", options.backoff.most, read_duration);
  fields.read("first_fast", options.backoff.first_fast, read_flag);
  fields.read("jitter", options.backoff.jitter, read_enum<Backoff::Jitter>);
  for (const Node& method : fields.items("except_methods")) options.except_methods.push_back(upper(read_text(method)));
  fields.read("retry_after", options.retry_after, read_enums<RetryAfterForm>);
  fields.read("writes", options.writes, read_enum<RetryOptions::Writes>);
  return options;
}

Next with_retry(Next next, const Context& context, const RetryOptions& options) {
  return wrap<Retry>(std::move(next), context.loop, options);
}

}  // namespace faultdrill::gateway
