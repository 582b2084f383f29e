#pragma once

#include <string>
#include <vector>

#include "reports/tables.hpp"

namespace faultdrill {

/// Colours, which are plain text when switched off.
struct Style {
  bool colour = false;

  /// The verdict's word, padded to `width`.
  [[nodiscard]] std::string verdict(Standing standing, size_t width = 0) const;
  [[nodiscard]] std::string verdict(Verdict plain, size_t width = 0) const {
    return verdict(standing_of(plain), width);
  }
  [[nodiscard]] std::string bold(std::string_view text) const { return painted("1", text); }
  [[nodiscard]] std::string dim(std::string_view text) const { return painted("2", text); }

 private:
  [[nodiscard]] std::string painted(std::string_view code, std::string_view text) const;
};

/// `prefix`, then the text broken at spaces, with later lines indented to match. The text is made printable.
std::string wrapped(std::string_view prefix, std::string_view text);

/// Rows in aligned columns, each line indented. Cells are made printable.
std::string table(const Rows& rows, std::string_view indent);

/// A line for each moment, with the time since the first.
std::string evidence_lines(const Evidence& evidence, const Style& style);

}  // namespace faultdrill
