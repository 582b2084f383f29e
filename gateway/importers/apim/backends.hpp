#pragma once

#include "gateway/importers/policy_file.hpp"

namespace faultdrill::gateway::apim {

/// A backend resource, as its JSON has it.
struct Backend {
  struct Member {
    std::string name;
    int priority = 0;
    int weight = 1;
  };

  std::string name;
  /// If not, the name is its file's.
  bool is_named = false;
  Node properties;
  std::vector<Member> pool;
};

bool holds_backends(const PolicyFile& file);
/// From bare properties, a resource, a list of them or an ARM template.
std::vector<Backend> read_backends(const PolicyFile& file, Layer& layer);
std::optional<BreakerOptions> breaker_of(const Backend& backend, Layer& layer);

}  // namespace faultdrill::gateway::apim
