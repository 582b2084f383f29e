#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace faultdrill {

/// A Perl-style regular expression that ignores letter case. `^` and `$` match only at the ends of the text.
/// Members throw Error if the expression is not valid or is too complex for the text.
class Pattern {
 public:
  explicit Pattern(const std::string& expression);

  /// The first match and its groups, or an empty list.
  [[nodiscard]] std::vector<std::string> search(std::string_view text) const;
  [[nodiscard]] bool found_in(std::string_view text) const { return !search(text).empty(); }
  /// `format` may name groups, as in `$1`.
  [[nodiscard]] std::string replace(const std::string& text, const char* format) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace faultdrill
