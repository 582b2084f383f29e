#include "fakebackend/openapi/bundle.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "common/base/text.hpp"
#include "common/base/url.hpp"
#include "common/config/document.hpp"
#include "common/config/schema_parts.hpp"

namespace faultdrill {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFiles = "x-faultdrill-files";

void require_openapi_3(const Node& root) {
  if (const Node* old = root.find("swagger"))
    old->fail("this is Swagger 2.0, not OpenAPI 3.0 or 3.1", "convert it, as swagger2openapi does");
  const Node* version = root.find("openapi");
  if (!version) root.fail("this is not an OpenAPI file", "one begins with a line such as openapi: 3.1.0");
  if (!version->text.starts_with('3')) version->fail("this version of OpenAPI cannot be read", "use 3.0 or 3.1");
}

class Bundler {
 public:
  Json bundle(const Node& root, const fs::path& file) {
    pointers_[fs::weakly_canonical(file)] = "#";
    Json document = convert(root, fs::weakly_canonical(file));
    Json files = Json::array();
    while (files.size() < others_.size()) {
      const fs::path next = others_[files.size()];
      files.push_back(convert(load_document(next), next));
    }
    document[kFiles] = std::move(files);
    return document;
  }

 private:
  Json convert(const Node& node, const fs::path& file) {
    if (node.key == "$ref" && node.is_scalar()) return redirected(node.text, file);
    if (!node.is_map() && !node.is_list()) return node.to_json();
    Json value = node.is_list() ? Json::array() : Json::object();
    for (const Node& item : node.items) (node.is_list() ? value.emplace_back() : value[item.key]) = convert(item, file);
    const Node* examples = contains(node.key, "/") ? node.find("examples") : nullptr;
    if (examples && examples->is_map() && !examples->items.empty()) value[kFirstExample] = examples->items.front().key;
    return value;
  }

  /// A reference to a URL or to a missing file stays as it is: it matters only if a tool needs it.
  std::string redirected(const std::string& reference, const fs::path& from) {
    const std::string name = reference.substr(0, reference.find('#'));
    const fs::path file = name.empty() ? from : (from.parent_path() / percent_decoded(name)).lexically_normal();
    if (!pointers_.contains(file)) {
      if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return reference;
      pointers_[file] = "#/" + std::string(kFiles) + "/" + std::to_string(others_.size());
      others_.push_back(file);
    }
    return pointers_[file] + reference.substr(std::min(name.size() + 1, reference.size()));
  }

  std::map<fs::path, std::string> pointers_;
  std::vector<fs::path> others_;
};

}  // namespace

Json bundle_description(const Node& root, const fs::path& file) {
  require_openapi_3(root);
  return Bundler().bundle(root, file);
}

const Json& dereferenced(const Json& value, const Json& document) {
  constexpr int kLongestChain = 32;
  const Json* current = &value;
  for (int links = 0; links < kLongestChain && current->contains("$ref"); ++links)
    current = &follow_reference(document, json_text(json_member(*current, "$ref")));
  return *current;
}

std::string find_broken_reference(const Json& value, const Json& document) {
  std::set<const Json*> followed;
  for (std::vector<const Json*> left{&value}; !left.empty();) {
    const Json& next = *left.back();
    left.pop_back();
    if (!next.is_structured()) continue;
    for (const Json& item : next) left.push_back(&item);
    const Json& reference = json_member(next, "$ref");
    if (!reference.is_string()) continue;
    const Json& target = follow_reference(document, json_text(reference));
    if (target.is_null()) return json_text(reference);
    if (followed.insert(&target).second) left.push_back(&target);
  }
  return "";
}

}  // namespace faultdrill
