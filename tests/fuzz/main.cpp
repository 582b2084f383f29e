#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const char* const kTarget = std::getenv("FUZZ_TARGET");
  faultdrill::fuzz::run_target(kTarget ? kTarget : "", {reinterpret_cast<const char*>(bytes), size});
  return 0;
}
