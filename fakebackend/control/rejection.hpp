#pragma once

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace faultdrill::control {

/// An Error with its HTTP status. Any other Error is a 400.
struct Rejection : Error {
  Rejection(int code, std::string_view message) : Error(printable(message)), status(code) {}

  int status;
};

}  // namespace faultdrill::control
