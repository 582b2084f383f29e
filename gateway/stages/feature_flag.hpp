#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

struct FeatureFlagOptions {
  Template off_file;
  Duration refresh = 30s;
};

extern const FieldTable kFeatureFlagFields;
FeatureFlagOptions read_feature_flag(const Node& node);

/// Rejects every call while the file exists. It looks again only after `refresh`, as a flag provider's cache does.
Next with_feature_flag(Next next, const Context& context, const FeatureFlagOptions& options);

}  // namespace faultdrill::gateway
