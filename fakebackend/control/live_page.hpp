#pragma once

#include "common/net/http.hpp"

namespace faultdrill::control {

/// A file of the folder `page`, which is embedded in the program. Throws Rejection if there is none.
HttpMessage page_file(std::string_view name);

}  // namespace faultdrill::control
