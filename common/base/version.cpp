#include "common/base/version.hpp"

namespace faultdrill {

const std::string_view kVersion = FAULTDRILL_VERSION;

}  // namespace faultdrill
