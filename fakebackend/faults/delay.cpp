#include "fakebackend/faults/delay.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace faultdrill {

const FieldTable kDelayFields{"a delay",
                              {
                                  {"min", kScalar, "With max: uniform between the two."},
                                  {"max", kScalar, "The longest delay."},
                                  {"median", kScalar, "With p99: log-normal, as real latency tends to be."},
                                  {"p99", kScalar, "One delay in a hundred is longer."},
                                  {"mean", kScalar, "Alone: exponential."},
                              }};

Delay::Delay(const Node& node) {
  if (node.is_scalar()) {
    first_ = second_ = read_duration(node);
    return;
  }
  if (node.is_list()) {
    if (node.items.size() != 2) node.fail("a range has two durations", "write it as in [100ms, 2s]");
    first_ = read_duration(node.items[0]);
    second_ = read_duration(node.items[1]);
  } else if (const Fields fields(node, kDelayFields); fields.find("mean")) {
    kind_ = Kind::exponential;
    first_ = second_ = read_duration(fields.require("mean"));
  } else if (fields.find("median") || fields.find("p99")) {
    kind_ = Kind::log_normal;
    first_ = read_positive_duration(fields.require("median"));
    second_ = read_duration(fields.require("p99"));
  } else {
    first_ = read_duration(fields.require("min"));
    second_ = read_duration(fields.require("max"));
  }
  if (node.items.size() != (kind_ == Kind::exponential ? 1 : 2)) node.fail("give min and max, median and p99, or mean");
  if (first_ > second_) node.fail("the first duration is longer than the second");
}

Duration Delay::draw(Random& random) const {
  if (kind_ == Kind::uniform) return first_ == second_ ? first_ : first_ + scaled(second_ - first_, random.unit());
  const double exponential = -std::log(1 - random.unit());
  if (kind_ == Kind::exponential) return scaled(first_, exponential);
  constexpr double kNormalP99 = 2.326348;
  const double normal = std::sqrt(2 * exponential) * std::cos(2 * std::numbers::pi * random.unit());
  return scaled(first_, std::pow(to_seconds(second_) / to_seconds(first_), normal / kNormalP99));
}

std::string Delay::text() const {
  if (second_ == 0s) return "";
  if (kind_ != Kind::uniform) return fmt::format("delay of about {}", describe(first_));
  if (first_ == second_) return fmt::format("delay of {}", describe(first_));
  return fmt::format("delay of {} to {}", describe(first_), describe(second_));
}

}  // namespace faultdrill
