#include "assertions/noise.hpp"

namespace faultdrill {
namespace {

constexpr std::string_view kWithinNoise = ", which is within this machine's noise";

}  // namespace

std::string within_noise(std::string measurement) { return measurement.append(kWithinNoise); }

bool is_within_noise(const CheckResult& result) {
  return result.verdict == Verdict::inconclusive && result.summary.ends_with(kWithinNoise);
}

}  // namespace faultdrill
