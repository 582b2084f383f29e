#pragma once

#include <string>
#include <string_view>

namespace faultdrill {

/// One line of text for an XML or HTML element or attribute. Control characters and invalid UTF-8 become escapes.
std::string escaped(std::string_view text);
/// The same, but line breaks are kept.
std::string escaped_lines(std::string_view text);

}  // namespace faultdrill
