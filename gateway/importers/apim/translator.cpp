#include "gateway/importers/apim/translator.hpp"

#include <fmt/format.h>

#include "gateway/importers/apim/pass.hpp"

namespace faultdrill::gateway::apim {
namespace {

/// With no forward-request, a send-request that is retried or whose response is returned is the backend call. These
/// are the variables of such.
std::set<std::string> response_variables(const Sections& sections) {
  std::set<std::string> names;
  const auto add_if = [&](const XmlElement& element, std::string_view name) {
    if (element.name == name) names.insert(element.attribute("response-variable-name"));
  };
  if (any_holds(sections, "forward-request")) return names;
  for (const XmlElement& section : sections) {
    for_each_element(section, [&](const XmlElement& element) {
      if (element.name == "return-response" && section.holds("send-request")) add_if(element, "return-response");
      if (element.name == "retry")
        for_each_element(element, [&](const XmlElement& inner) { add_if(inner, "send-request"); });
    });
  }
  names.erase("");
  return names;
}

}  // namespace

Translation translate_sections(const Sections& sections, Tier tier, Layer& layer) {
  constexpr int kMostPasses = 32;
  const std::set<std::string> responses = response_variables(sections);
  Values values(sections, responses);
  const XmlElement& backend = sections[static_cast<size_t>(Section::backend)];
  // A set-variable matters once something that matters reads it, which a later pass finds out.
  for (int number = 0; number < kMostPasses; ++number) {
    const size_t needed = values.needed_count();
    Pass pass(sections, responses, {values, layer, tier});
    if (values.needed_count() > needed) continue;
    if (pass.forwards == 0)
      backend.where.fail("this policy never calls the backend", "put <forward-request /> or <base /> in <backend>");
    if (!pass.ignored.empty())
      layer.ignored.push_back(fmt::format("<{}>", join({pass.ignored.begin(), pass.ignored.end()}, ">, <")));
    return std::move(pass.result);
  }
  backend.where.fail(fmt::format("variables depend on one another more than {} deep", kMostPasses));
}

}  // namespace faultdrill::gateway::apim
