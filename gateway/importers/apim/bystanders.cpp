#include "gateway/importers/apim/bystanders.hpp"

#include <fmt/format.h>

#include "gateway/importers/apim/sections.hpp"

namespace faultdrill::gateway::apim {
namespace {

const std::vector<std::string> kBystanders{"authentication-basic",
                                           "authentication-certificate",
                                           "authentication-managed-identity",
                                           "azure-openai-emit-token-metric",
                                           "azure-openai-semantic-cache-lookup",
                                           "azure-openai-semantic-cache-store",
                                           "cache-lookup",
                                           "cache-lookup-value",
                                           "cache-remove-value",
                                           "cache-store",
                                           "cache-store-value",
                                           "check-header",
                                           "cors",
                                           "cross-domain",
                                           "emit-metric",
                                           "find-and-replace",
                                           "get-authorization-context",
                                           "ip-filter",
                                           "json-to-xml",
                                           "jsonp",
                                           "llm-content-safety",
                                           "llm-emit-token-metric",
                                           "llm-semantic-cache-lookup",
                                           "llm-semantic-cache-store",
                                           "log-to-eventhub",
                                           "proxy",
                                           "redirect-content-urls",
                                           "rewrite-uri",
                                           "send-one-way-request",
                                           "send-request",
                                           "set-body",
                                           "set-header",
                                           "set-method",
                                           "set-query-parameter",
                                           "set-variable",
                                           "trace",
                                           "validate-azure-ad-token",
                                           "validate-client-certificate",
                                           "validate-content",
                                           "validate-graphql-request",
                                           "validate-headers",
                                           "validate-jwt",
                                           "validate-odata-request",
                                           "validate-parameters",
                                           "validate-status-code",
                                           "wait",
                                           "xml-to-json",
                                           "xsl-transform"};

}  // namespace

void require_bystander(const XmlElement& element, std::vector<std::string> modelled) {
  if (element.name == "wait" && (element.holds("forward-request") || element.holds("retry")))
    element.where.fail("requests made side by side are not modelled", hint_to_ignore(element));
  if (std::ranges::count(kBystanders, element.name) > 0) return;
  modelled.insert(modelled.end(), kBystanders.begin(), kBystanders.end());
  const std::string near = nearest(element.name, modelled);
  const bool is_near = suggestion(element.name, {near}).starts_with("did you mean");
  element.where.fail(fmt::format("<{}> is not understood, and may affect resilience", element.name),
                     is_near ? fmt::format("did you mean <{}>?", near) : hint_to_ignore(element));
}

}  // namespace faultdrill::gateway::apim
