#pragma once

#include <string_view>

namespace faultdrill {

extern const std::string_view kVersion;

}  // namespace faultdrill
