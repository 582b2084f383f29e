#include "gateway/importers/settings.hpp"

#include <fmt/format.h>

#include "common/base/pattern.hpp"

namespace faultdrill::gateway {
namespace {

void collect(const Node& node, const std::function<bool(const Node&)>& test, std::vector<const Node*>& parents,
             std::vector<Found>& found) {
  if (node.is_map() && test(node)) return found.push_back({&node, parents});
  parents.push_back(&node);
  for (const Node& item : node.items) collect(item, test, parents, found);
  parents.pop_back();
}

/// What a reference stands for, in ARM, Logic Apps or CloudFormation; null if it is none or has no default.
const Node* referent(const Node& value, const Node& root) {
  static const Pattern kReference(R"(^(?:\[|@\{?)(?:int\()?(parameters|variables)\('([^']+)'\)\)?[\]}]?$)");
  const std::vector<std::string> parts = kReference.search(value.text);
  if (parts.empty()) {
    // The YAML reader drops the tag of `!Ref Name`.
    const Node* name = value.is_map() ? value.find("Ref") : &value;
    return name && name->quoted ? setting(root, {"Parameters", name->text, "Default"}) : nullptr;
  }
  if (lower(parts[1]) == "variables") return setting(root, {"variables", parts[2]});
  const Node* declared = setting(root, {"definition", "parameters", parts[2], "defaultValue"});
  return declared ? declared : setting(root, {"parameters", parts[2], "defaultValue"});
}

Node resolved(Node value, const Node& root, int depth, int& budget) {
  constexpr int kDeepest = 64;
  if (depth > kDeepest || --budget < 0) value.fail("these parameters refer to one another too much", "write the value");
  if (const Node* meant = referent(value, root)) {
    Node result = resolved(*meant, root, depth + 1, budget);
    result.key = value.key;
    result.key_where = value.key_where;
    return result;
  }
  for (Node& item : value.items) item = resolved(std::move(item), root, depth + 1, budget);
  return value;
}

}  // namespace

const Node* setting(const Node& map, std::string_view key) {
  const auto found =
      std::ranges::find_if(map.items, [&](const Node& each) { return equal_ignoring_case(each.key, key); });
  return !map.is_map() || found == map.items.end() || found->is_null() ? nullptr : &*found;
}

const Node* setting(const Node& map, std::initializer_list<std::string_view> path) {
  const Node* node = &map;
  for (const std::string_view key : path) node = node ? setting(*node, key) : nullptr;
  return node;
}

const Node& required(const Node& map, std::string_view key) {
  if (const Node* value = setting(map, key)) return *value;
  map.fail(fmt::format("\"{}\" is missing here", key));
}

void allow_only(const Node& map, const std::vector<std::string>& keys) {
  if (!map.is_map()) map.fail("expected a map here", "its keys are: " + join(keys, ", "));
  for (const Node& value : map.items) {
    if (std::ranges::none_of(keys, [&](const std::string& key) { return equal_ignoring_case(key, value.key); }))
      value.key_where.fail(fmt::format("\"{}\" is not understood here", value.key), suggestion(value.key, keys));
  }
}

Duration read_duration_within(const Node& node, Duration least, Duration most, Duration (*read)(const Node&)) {
  const Duration duration = read(node);
  if (duration < least || duration > most)
    node.fail(fmt::format("{} is not from {} to {}", describe(duration), describe(least), describe(most)));
  return duration;
}

std::string Found::path() const {
  std::vector<std::string> keys;
  for (const Node* parent : parents) keys.push_back(parent->key);
  keys.push_back(node->key);
  std::erase(keys, "");
  return join(keys, ":");
}

std::vector<Found> find_maps(const Node& root, const std::function<bool(const Node&)>& test) {
  std::vector<const Node*> parents;
  std::vector<Found> found;
  collect(root, test, parents, found);
  return found;
}

Found choose_one(const std::vector<Found>& all, const Node* choice, std::string_view option) {
  std::vector<std::string> paths;
  std::vector<Found> fitting;
  const std::string wanted = choice ? lower(read_text(*choice)) : "";
  for (const Found& each : all) {
    const std::string path = lower(paths.emplace_back(each.path()));
    if (choice && path == wanted) return each;
    if (!choice || contains(":" + path + ":", ":" + wanted + ":")) fitting.push_back(each);
  }
  if (fitting.size() == 1) return fitting.front();
  const std::string choices = shortened(join(paths, ", "), 400);
  if (choice) choice->fail(fmt::format("this does not name one {} of the file", option), "it has: " + choices);
  all.back().node->fail(fmt::format("this file has {} policies: {}", all.size(), choices),
                        fmt::format("choose one, as in {{file: FILE, {}: \"{}\"}}", option, paths.front()));
}

Node with_parameters(const Node& value, const Node& root) {
  int budget = 20'000;
  return resolved(value, root, 0, budget);
}

std::vector<std::string> status_range(int first, int last) {
  std::vector<std::string> statuses;
  for (int status = first; status <= last; ++status) statuses.push_back(std::to_string(status));
  return statuses;
}

}  // namespace faultdrill::gateway
