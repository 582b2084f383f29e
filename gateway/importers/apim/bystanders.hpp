#pragma once

#include "gateway/importers/xml.hpp"

namespace faultdrill::gateway::apim {

/// Fails unless the element is a policy that has no bearing on retries, time or load. `modelled` are the other names
/// that it may be a misspelling of.
void require_bystander(const XmlElement& element, std::vector<std::string> modelled);

}  // namespace faultdrill::gateway::apim
