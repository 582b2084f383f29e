#pragma once

#include <string>

#include "common/config/fields.hpp"

namespace faultdrill {

/// A failure that the stack's owner accepts for now.
struct KnownFailure {
  std::string check;
  std::string tool;
  /// Never empty.
  std::string reason;
};

extern const FieldTable kKnownFields;
KnownFailure read_known_failure(const Node& node);

}  // namespace faultdrill
