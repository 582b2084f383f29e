#include "assertions/open_loop.hpp"

#include "assertions/sample.hpp"

namespace faultdrill {

std::optional<OpenLoop> open_loop_of(const Index& index) {
  OpenLoop loop;
  std::vector<Duration> latencies;
  std::vector<Duration> lags;
  Duration sending{};
  size_t gaps = 0;
  const Call* previous = nullptr;
  for (const Call& call : index.calls()) {
    if (call.sent->behind == 0s) continue;
    ++loop.calls;
    loop.succeeded += call.claims_success();
    lags.push_back(call.sent->behind);
    if (call.ended) latencies.push_back(call.latency());
    if (previous && previous->intent->phase == call.intent->phase) {
      sending += call.start() - previous->start();
      ++gaps;
    }
    previous = &call;
  }
  if (latencies.empty()) return std::nullopt;
  if (sending > 0s) loop.sent_per_second = static_cast<double>(gaps) / to_seconds(sending);
  const Sample latency(std::move(latencies));
  const Sample lag(std::move(lags));
  loop.latency_p50 = latency.quantile(0.5);
  loop.latency_p99 = latency.quantile(0.99);
  loop.lag_p99 = lag.quantile(0.99);
  loop.lag_max = lag.quantile(1);
  return loop;
}

}  // namespace faultdrill
