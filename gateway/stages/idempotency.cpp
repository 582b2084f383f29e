#include "gateway/stages/idempotency.hpp"

#include <fmt/core.h>

namespace faultdrill::gateway {

Next with_idempotency_key(Next next) {
  return [next = std::move(next)](Job& job) {
    const std::string& header = job.tool.idempotency;
    if (job.tool.effect == Effect::write && !header.empty() && !find_value(job.request.headers, header)) {
      job.request.headers.push_back({header, fmt::format("{:016x}", job.random())});
    }
    return next(job);
  };
}

}  // namespace faultdrill::gateway
