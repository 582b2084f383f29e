#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

struct Upstream {
  std::string name;
  Address address;
  /// Goes before each request's path.
  std::string base_path;
};

/// The innermost stage: one attempt. It keeps Job::maybe_committed true to what is known.
Next send_to(const Context& context, const std::vector<Upstream>& backends);

}  // namespace faultdrill::gateway
