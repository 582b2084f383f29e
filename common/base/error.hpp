#pragma once

#include <stdexcept>

namespace faultdrill {

/// Something that the user can mend. The message is complete, may have several lines, and is safe on a terminal.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace faultdrill
