#include "gateway/importers/importers.hpp"

#include <fmt/format.h>

#include "common/base/files.hpp"

namespace faultdrill::gateway {
namespace {

std::vector<Layer> read_own(std::span<const PolicyFile> files, Surroundings& /*around*/) {
  std::vector<Layer> layers(1);
  layers.front().policy = read_policy(files.front().root);
  return layers;
}

/// A file with a misspelt key is still taken, for the better message.
bool is_own(const PolicyFile& file) {
  std::vector<std::string> keys;
  for (const Field& field : policy_fields()) keys.emplace_back(field.name);
  const auto is_near = [&](const Node& value) { return suggestion(value.key, keys).starts_with("did you mean"); };
  return !file.root.is_map() || file.root.items.empty() || std::ranges::any_of(file.root.items, is_near);
}

const Importer kOwnFormat{"", is_own, read_own};

/// The first that recognises a file takes it.
const std::array kImporters{&kApiManagement, &kLogicApps, &kAwsApiGateway, &kDotnetHandler, &kMcpGateway, &kOwnFormat};

const Importer& importer_of(const PolicyFile& file) {
  for (const Importer* importer : kImporters) {
    if (importer->recognises(file)) return *importer;
  }
  std::vector<std::string> products;
  for (const Importer* importer : kImporters)
    products.emplace_back(importer == &kOwnFormat ? "faultdrill's own format" : importer->product);
  file.root.fail("this file holds no policy of a known kind",
                 fmt::format("the kinds are: {}. For the .NET defaults, write {} in place of a file",
                             join(products, ", "), kDotnetDefaults));
}

PolicyFile file_of(const Node& item, Surroundings& around) {
  const Node& name = item.is_map() ? *item.find("file") : item;
  const std::filesystem::path path = (around.folder / read_text(name)).lexically_normal();
  PolicyFile file{kDotnetDefaults};
  if (may_exist(path)) {
    file = around.load(path);
  } else if (name.text != kDotnetDefaults) {
    around.files.push_back(path);
    name.fail("there is no file " + path.string(), name.where.source ? "paths start at the stack file's folder" : "");
  }
  if (item.is_map()) file.options = item;
  return file;
}

void require_known_options(const PolicyFile& file, const Importer& importer) {
  for (const Node& option : file.options.items) {
    if (option.key == "file" || std::ranges::count(importer.options, option.key) > 0) continue;
    option.key_where.fail(fmt::format("\"{}\" is not an option for this kind of file", option.key),
                          importer.options.empty() ? "it takes none" : suggestion(option.key, importer.options));
  }
}

/// The files of one layer.
struct Group {
  const Importer* importer;
  std::vector<PolicyFile> files;

  [[nodiscard]] std::string name() const {
    std::vector<std::string> names;
    for (const PolicyFile& file : files) names.push_back(file.path.filename());
    return join(names, " + ");
  }
};

void add_to_groups(std::vector<Group>& groups, const Node& item, Surroundings& around) {
  if (!item.is_scalar() && !item.find("file")) {
    groups.push_back({&kOwnFormat, {PolicyFile{.path = fmt::format("layer {}", groups.size() + 1), .root = item}}});
    return;
  }
  PolicyFile file = file_of(item, around);
  const Importer& importer = importer_of(file);
  require_known_options(file, importer);
  const bool joins = !groups.empty() && groups.back().importer == &importer && importer.joins &&
                     importer.joins(groups.back().files, file);
  if (!joins) groups.push_back({&importer});
  groups.back().files.push_back(std::move(file));
}

void require_second_backend(const Layer& layer, const std::vector<std::string>& backends) {
  const std::vector<std::string> others(backends.begin() + (backends.empty() ? 0 : 1), backends.end());
  if (const std::optional<Node>& named = layer.policy.fallback.backend;
      named && std::ranges::count(others, named->text) == 0) {
    named->fail("no second backend of this name is listed under \"backends\" or given with --backend",
                suggestion(named->text, others));
  }
}

}  // namespace

const FieldTable kLayerFields{
    "a layer",
    joined_fields(
        {policy_fields(),
         {{"file", kScalar, "In place of the keys above: a policy file, or dotnet-standard, with the options below."},
          {"section", kScalar, ".NET: the section, as in Http:Crm. AWS: the stage or usage plan."},
          {"unsafe_methods", kScalar, ".NET: false stands for DisableForUnsafeHttpMethods()."},
          {"action", kScalar, "Logic Apps: the action whose retryPolicy runs."},
          {"tier", kScalar,
           "API Management: classic (default), v2 or consumption. Logic Apps: consumption or standard."},
          {"instances", kScalar, "API Management: gateway instances, which count apart. Default: 1."},
          {"backend", kScalar, "API Management: the backend that serves until the policy sets one."},
          {"named_values", kMap, "API Management: the value of each {{name}}."},
          {"fragments", kMap, "API Management: each fragment's file. Default: ID.xml beside the policy."},
          {"ignore", kScalar | kList, "API Management: elements to leave out, by name or line. Logic Apps: loops."}}})};

std::vector<Layer> read_layers(const std::vector<Node>& items, Surroundings& around) {
  constexpr size_t kMostItems = 64;
  if (items.size() > kMostItems) items.back().fail(fmt::format("more than {} policies", kMostItems));
  std::vector<Group> groups;
  for (const Node& item : items) add_to_groups(groups, item, around);
  std::vector<Layer> layers;
  for (const Group& group : groups) {
    for (Layer& layer : group.importer->translate(group.files, around)) {
      layer.name = group.name() + layer.name;
      layer.product = group.importer->product;
      layers.push_back(std::move(layer));
    }
  }
  for (const Layer& layer : layers) require_second_backend(layer, around.backends);
  return layers;
}

}  // namespace faultdrill::gateway
