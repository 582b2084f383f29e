#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <type_traits>

#include "common/base/text.hpp"

namespace faultdrill {

/// An enum with a function `names_of(Enum)` beside it, which lists its values' names in order.
template <typename Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { names_of(value); };

template <typename... Names>
constexpr auto name_list(Names... names) {
  return std::array<std::string_view, sizeof...(Names)>{names...};
}

template <NamedEnum Enum>
std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<size_t>(value)];
}

template <NamedEnum Enum>
std::optional<Enum> enum_named(std::string_view name) {
  constexpr auto kNames = names_of(Enum{});
  const auto found = std::ranges::find_if(kNames, [&](auto each) { return equal_ignoring_case(each, name); });
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<Enum>(found - kNames.begin()));
}

}  // namespace faultdrill
