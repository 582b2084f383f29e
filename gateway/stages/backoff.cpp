#include "gateway/stages/backoff.hpp"

#include <cmath>

namespace faultdrill::gateway {
namespace {

/// Past this many doublings every wait is at its cap.
constexpr int kLargestExponent = 60;

double base_seconds(const Backoff& backoff, int retry) {
  return to_seconds(backoff.first) * std::pow(backoff.growth, std::min(retry, kLargestExponent) - 1);
}

double step_seconds(const Backoff& backoff, int retry) {
  const double growth = backoff.step_growth;
  const double steps =
      growth == 1 ? retry - 1 : (std::pow(growth, std::min(retry, kLargestExponent) - 1) - 1) / (growth - 1);
  return to_seconds(backoff.step) * steps;
}

/// The sum of the waits up to that retry, in units of the first. The constants put its median near 2^(retry−1).
double decorrelated_sum(int retry, double draw) {
  const double place = retry - 1 + draw;
  return retry == 0 ? 0 : std::exp2(place) * std::tanh(std::sqrt(4 * place)) / 1.4;
}

double jittered_seconds(const Backoff& backoff, int retry, double draw, double previous_draw) {
  const double plain = base_seconds(backoff, retry) + step_seconds(backoff, retry);
  const double capped = std::min(plain, to_seconds(backoff.most));
  switch (backoff.jitter) {
    case Backoff::Jitter::full:
      return capped * draw;
    case Backoff::Jitter::equal:
      return capped * (1 + draw) / 2;
    case Backoff::Jitter::quarter:
      return plain * (0.75 + draw / 2);
    case Backoff::Jitter::step:
      return base_seconds(backoff, retry) + step_seconds(backoff, retry) * (0.8 + 0.4 * draw);
    case Backoff::Jitter::band: {
      const double before = retry == 1 ? 0 : base_seconds(backoff, retry - 1) + step_seconds(backoff, retry - 1);
      return std::lerp(std::min(capped, std::max(before, to_seconds(backoff.least))), capped, draw);
    }
    case Backoff::Jitter::decorrelated:
      retry = std::min(retry, kLargestExponent);
      return to_seconds(backoff.first) * (decorrelated_sum(retry, draw) - decorrelated_sum(retry - 1, previous_draw));
    case Backoff::Jitter::none:
      break;
  }
  return plain;
}

}  // namespace

Duration Backoff::wait(int retry, double draw, double previous_draw) const {
  if (first_fast && retry == 1) return 0s;
  return std::min(most, std::max(least, from_seconds(jittered_seconds(*this, retry, draw, previous_draw))));
}

}  // namespace faultdrill::gateway
