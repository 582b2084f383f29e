#include "assertions/checks.hpp"
#include "assertions/retries.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

bool is_promised(const Trial& trial, const Attempt& attempt) {
  if (!attempt.response || attempt.response->retry_after == 0s) return false;
  const auto form = enum_named<RetryAfterForm>(attempt.response->retry_form);
  return form && std::ranges::count(trial.promises().retry_after, *form) > 0;
}

/// The first attempt to the same backend that began after the header was sent.
const Attempt* retry_after(const Attempts& series, size_t position, Time header_sent) {
  const auto later =
      std::find_if(series.begin() + static_cast<ptrdiff_t>(position) + 1, series.end(), [&](const Attempt* attempt) {
        return attempt->start() >= header_sent && attempt->request->backend == series[position]->request->backend;
      });
  return later == series.end() ? nullptr : *later;
}

/// A stack that the machine stalled may have timed out on the attempt before it read the header.
bool may_have_gone_unread(const Trial& trial, const Attempt& told, const Attempt& retry) {
  constexpr Duration kShortestTimeout = 250ms;
  return std::min(retry.start() - told.start(), trial.lag(told.start(), retry.start())) >= kShortestTimeout;
}

CheckResult judge_honors_retry_after(const Trial& trial) {
  Tally tally;
  size_t waited = 0;
  const std::vector<Duration> own = own_waits(trial, true);
  const Duration shortest_own = own.empty() ? 0s : std::ranges::min(own);
  for (const Call* call : trial.calls()) {
    for (const Attempts& series : trial.series(call->attempts)) {
      for (size_t position = 0; position < series.size(); ++position) {
        const Attempt& told = *series[position];
        if (!is_promised(trial, told)) continue;
        const ResponseEnded& response = *told.response;
        const Time sent = response.t - response.since_head;
        const Attempt* retry = retry_after(series, position, sent);
        // Timers round, and clocks are cached.
        const bool is_early = retry && retry->start() - sent < scaled(response.retry_after, 0.99) - 30ms;
        if (is_early && may_have_gone_unread(trial, told, *retry)) {
          tally.doubt_for_noise("the stack may have timed out before it read Retry-After", call);
        } else if (is_early) {
          tally.fail(*call->intent, "no retry before the time that Retry-After states",
                     fmt::format("retried after {}, although the {} said {} ({})", describe(retry->start() - sent),
                                 response.status, describe(response.retry_after), response.retry_form),
                     [&] { return timeline(*call, {&told, retry}); });
        } else if (retry && shortest_own >= response.retry_after) {
          tally.doubt(*call, fmt::format("the stack's own backoff of {} hides whether it read Retry-After",
                                         describe(shortest_own)));
        } else if (retry || call->ended) {
          tally.pass();
          waited += retry != nullptr;
        }
      }
    }
  }
  return tally.conclude(
      fmt::format("waited it out {}, gave up {}", counted(waited, "time"), counted(tally.passes() - waited, "time")),
      "no Retry-After of a promised form was sent");
}

std::string_view unless_promised(const RunInfo& /*info*/, const ToolInfo& tool) {
  return tool.promises.retry_after.empty() ? "retry_after promises no form" : "";
}

}  // namespace

const Check kHonorsRetryAfter{
    "honors-retry-after",
    "A retry to the same backend comes before the time that Retry-After states. Giving up is allowed.",
    "On 429 and 503, read Retry-After both as seconds and as an HTTP date. Wait at least that long, or give up.",
    judge_honors_retry_after, unless_promised};

}  // namespace faultdrill
