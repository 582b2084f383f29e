#pragma once

#include "common/base/random.hpp"
#include "common/config/values.hpp"

namespace faultdrill {

/// Silence before the first byte: fixed, uniform in a range, log-normal or exponential.
class Delay {
 public:
  Delay() = default;
  explicit Delay(const Node& node);

  [[nodiscard]] Duration draw(Random& random) const;
  /// Empty for no delay.
  [[nodiscard]] std::string text() const;

 private:
  enum class Kind : uint8_t { uniform, log_normal, exponential };

  Kind kind_ = Kind::uniform;
  /// The least and the most; the median and the 99th percentile; or the mean.
  Duration first_{};
  Duration second_{};
};

extern const FieldTable kDelayFields;

}  // namespace faultdrill
