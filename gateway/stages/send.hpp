#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

struct Upstream {
  std::string name;
  Address address;
};

/// The innermost stage: one attempt. It keeps Job::maybe_committed true to what is known.
Next send_to(const Context& context, const std::vector<Upstream>& backends);

}  // namespace faultdrill::gateway
