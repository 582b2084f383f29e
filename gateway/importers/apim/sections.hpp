#pragma once

#include "gateway/importers/policy_file.hpp"

namespace faultdrill::gateway::apim {

enum class Section : uint8_t { inbound, backend, outbound, on_error };
constexpr auto names_of(Section /*tag*/) { return name_list("inbound", "backend", "outbound", "on-error"); }

/// One element for each Section, in order.
using Sections = std::array<XmlElement, 4>;

/// The policy, or a part of one, as whole sections: with its fragments included, its named values filled in, and
/// without what the user asks to ignore, which is added to `ignored`.
Sections read_sections(const PolicyFile& file, Surroundings& around, std::vector<std::string>& ignored);

bool any_holds(const Sections& sections, std::string_view name);
/// Calls `visit` on the element and everything in it.
void for_each_element(const XmlElement& element, const std::function<void(const XmlElement&)>& visit);
/// The usual way out of an error about the element.
std::string hint_to_ignore(const XmlElement& element);

}  // namespace faultdrill::gateway::apim
