// Azure API Management: a policy's XML and its backends' JSON, which together are one layer.
#include <fmt/format.h>

#include "gateway/importers/apim/routing.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway::apim {
namespace {

bool is_xml(const PolicyFile& file) { return !file.xml.empty(); }

/// Takes the tiers' own names too, such as Premium and StandardV2.
Tier read_tier(const Node& node) {
  const std::vector<std::string> names{"classic",     "developer", "basic",   "standard",   "premium",
                                       "consumption", "v2",        "basicv2", "standardv2", "premiumv2"};
  const std::string name = lower(read_text(node));
  if (std::ranges::count(names, name) == 0) node.fail("unknown tier \"" + node.text + "\"", suggestion(name, names));
  if (name == "consumption") return Tier::consumption;
  return name.ends_with("v2") ? Tier::v2 : Tier::classic;
}

/// The layer's XML, if any, with the options of all its files.
PolicyFile policy_among(std::span<const PolicyFile> files) {
  const auto found = std::ranges::find_if(files, is_xml);
  PolicyFile policy = found == files.end() ? PolicyFile() : *found;
  for (const PolicyFile& file : files) {
    for (const Node& option : file.options.items) policy.options.set(option);
  }
  return policy;
}

void require_no_embedded_policy(const PolicyFile& file) {
  const auto is_policy = [](const Node& map) {
    return setting(map, "type") && lower(required(map, "type").text).ends_with("policies") &&
           setting(map, {"properties", "value"});
  };
  if (const std::vector<Found> policies = find_maps(file.root, is_policy); !policies.empty())
    policies.front().node->fail("a policy inside a template is not read",
                                "save its XML to a file, and list that beside this one");
}

void note_breakers(const flow::Flow& flow, const Node* tier, Layer& layer) {
  if (std::ranges::none_of(flow.destinations, [](const Destination& each) { return each.breaker.has_value(); })) return;
  if (tier && read_tier(*tier) == Tier::consumption) tier->fail("the Consumption tier has no circuit breakers");
  if (layer.instances == 1)
    layer.assume("there is one gateway instance; each of several would count apart (instances: N)");
}

bool recognises(const PolicyFile& file) { return is_xml(file) || holds_backends(file); }

bool joins(std::span<const PolicyFile> before, const PolicyFile& file) {
  return !is_xml(file) || std::ranges::none_of(before, is_xml);
}

std::vector<Layer> translate(std::span<const PolicyFile> files, Surroundings& around) {
  const PolicyFile policy = policy_among(files);
  Layer layer;
  std::vector<Backend> resources;
  for (const PolicyFile& file : files) {
    if (!is_xml(policy)) require_no_embedded_policy(file);
    std::ranges::move(read_backends(file, layer), std::back_inserter(resources));
  }
  if (const Node* instances = policy.option("instances")) layer.instances = read_integer(*instances, 1, 100);
  if (layer.instances > 1)
    layer.assume(fmt::format("{} instances take calls in turn, and count apart", layer.instances));
  const Node* tier = policy.option("tier");
  Translation translation =
      translate_sections(read_sections(policy, around, layer.ignored), tier ? read_tier(*tier) : Tier::classic, layer);
  translation.flow.destinations =
      route_targets(translation.targets, resources, policy.option("backend"), around, layer);
  note_breakers(translation.flow, tier, layer);
  layer.policy.flow = std::move(translation.flow);
  layer.policy.replies = {.timeout_status = 500, .connection_status = 500};
  layer.policy.errors = Errors::plain;
  return {layer};
}

}  // namespace
}  // namespace faultdrill::gateway::apim

namespace faultdrill::gateway {

const Importer kApiManagement{"Azure API Management",
                              apim::recognises,
                              apim::translate,
                              {"tier", "instances", "backend", "named_values", "fragments", "ignore"},
                              apim::joins};

}  // namespace faultdrill::gateway
