#pragma once

#include <string>
#include <vector>

#include "common/base/json.hpp"
#include "common/base/url.hpp"

// A recorded call has no token, so its requests are known by the values of its arguments.
namespace faultdrill {

/// The texts and numbers among the arguments, each under its dotted path.
Pairs argument_values(const Json& arguments);
/// A request's target and body, decoded, in the form in which values are looked for.
std::string searchable_text(std::string_view target, std::string_view body);

/// Which of one call's values a request holds. It must not outlive the values.
class Likeness {
 public:
  Likeness(const Pairs& values, std::string_view searchable);

  [[nodiscard]] bool has_any() const;
  /// Whether it holds a value too long to be there by chance.
  [[nodiscard]] bool is_striking() const;
  /// Whether the request speaks for this call against the other, and nothing in it speaks the other way.
  [[nodiscard]] bool rules_out(const Likeness& other) const { return contradicts(other) && !other.contradicts(*this); }

 private:
  [[nodiscard]] bool contradicts(const Likeness& other) const;

  std::vector<const Pair*> seen_;
  std::vector<const Pair*> unseen_;
};

}  // namespace faultdrill
