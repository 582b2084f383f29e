#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace faultdrill {

/// A seeded stream (SplitMix64) that gives the same numbers with every standard library.
class Random {
 public:
  using result_type = uint64_t;

  explicit Random(uint64_t seed) : state_(seed) {}

  /// An independent stream for one purpose. It does not advance this one.
  [[nodiscard]] Random derive(uint64_t purpose) const { return Random(Random(state_ ^ Random(purpose)())()); }
  [[nodiscard]] Random derive(std::string_view purpose) const {
    Random derived = derive(purpose.size());
    for (const unsigned char letter : purpose) derived = derived.derive(letter);
    return derived;
  }

  uint64_t operator()() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  /// Uniform in [0, 1).
  double unit() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return std::numeric_limits<uint64_t>::max(); }

 private:
  uint64_t state_;
};

}  // namespace faultdrill
