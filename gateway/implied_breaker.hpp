#pragma once

#include "gateway/layer.hpp"

namespace faultdrill::gateway {

/// The `breaker` promise, or null. If there are breakers that one promise cannot describe, `gap` says why.
Json implied_breaker(const std::vector<Layer>& layers, const Tool& tool, std::string& gap);

}  // namespace faultdrill::gateway
