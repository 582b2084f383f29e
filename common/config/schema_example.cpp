#include "common/config/schema_example.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "common/base/on_exit.hpp"
#include "common/base/pattern.hpp"
#include "common/base/text.hpp"
#include "common/config/leaf_example.hpp"
#include "common/config/schema_parts.hpp"

namespace faultdrill {
namespace {

using Made = std::optional<Json>;

// Real schemas refer to one another so much that a value with everything in it would not fit in memory.
constexpr size_t kDeepestOptional = 5;
constexpr size_t kStepsWithOptionals = 1000;
constexpr size_t kDeepest = 48;
constexpr size_t kMostSteps = 20'000;

/// Where a value stands, and what has been chosen for it so far.
struct Place {
  SchemaParts parts;
  std::string_view name;
  /// Items that must differ from one another each have their own.
  size_t variant = 0;
  /// The `oneOf` and `anyOf` lists from which a branch has been taken.
  std::set<const Json*> settled;
  /// Properties that would make another branch of a `oneOf` fit too.
  std::set<std::string> shunned;
  /// The value of a discriminator, by its property.
  std::map<std::string, std::string> tags;
};

size_t count_in(const Json& value, size_t otherwise) {
  return parse_number<size_t>(json_text(value)).value_or(otherwise);
}

/// The schema's own example, default or listed value. Real files have examples that break their own schemas.
Made given_value(const Place& place) {
  Schemas given = place.parts.all("example");
  for (const Json* examples : place.parts.all("examples")) {
    if (examples->is_array() && !examples->empty()) given.push_back(&examples->front());
  }
  std::ranges::copy(place.parts.all("default"), std::back_inserter(given));
  if (place.variant > 0) given.clear();
  for (const Json& listed : place.parts.first("enum")) given.push_back(&listed);
  if (place.variant < given.size()) std::ranges::rotate(given, given.begin() + static_cast<ptrdiff_t>(place.variant));
  const auto found =
      std::ranges::find_if(given, [&](const Json* value) { return !value->is_null() && place.parts.takes(*value); });
  return found == given.end() ? Made() : Made(std::in_place, **found);
}

/// A client would follow a next page without end, and take an error for a failure.
bool leads_astray(std::string_view name) {
  static const Pattern kNames("^(next|errors?$)|cursor|(page|continuation|next).?(token|link)");
  return kNames.found_in(name);
}

/// In a response, a flag such as `has_more` or `deleted` is best left false.
bool tells_of_success(std::string_view name) {
  static const Pattern kNames("^(is_?)?(ok|success(ful)?|succeeded|valid|active|enabled|healthy)$");
  return kNames.found_in(name);
}

void tag_branch(Place& place, const Json& branch) {
  const Json& discriminator = place.parts.first("discriminator");
  const std::string reference = json_text(json_member(branch, "$ref"));
  if (discriminator.is_null() || reference.empty()) return;
  std::string& tag = place.tags[json_text(json_member(discriminator, "propertyName"))];
  tag = reference.substr(reference.rfind('/') + 1);
  for (const auto& [name, target] : json_member(discriminator, "mapping").items()) {
    if (target == reference) tag = name;
  }
}

class Maker {
 public:
  Maker(const Json& root, const ExampleOptions& options) : root_(root), options_(options) {}

  Made make(const Schemas& schemas, std::string_view name, size_t variant = 0) {
    Place place{SchemaParts(root_, schemas), name, variant};
    const bool is_cycle = std::ranges::count(open_, schemas) > 0 || open_.size() == kDeepest;
    const bool may_be_null = !place.parts.first("type").is_null() && place.parts.takes(nullptr);
    if (may_be_null && (is_cycle || is_unwanted(name))) return Made(std::in_place, nullptr);
    if (is_cycle) return {};
    open_.push_back(schemas);
    const OnExit close([this] { open_.pop_back(); });
    Made made = choose(place);
    return made || !may_be_null ? made : Made(std::in_place, nullptr);
  }

 private:
  [[nodiscard]] bool is_large() const { return open_.size() > kDeepestOptional || steps_ > kStepsWithOptionals; }

  [[nodiscard]] bool is_unwanted(std::string_view name) const {
    return is_large() || (options_.is_response && leads_astray(name));
  }

  Made choose(const Place& place) {
    if (++steps_ > kMostSteps) return {};
    for (const std::string_view keyword : {"oneOf", "anyOf"}) {
      for (const Json* branches : place.parts.all(keyword)) {
        if (!place.settled.contains(branches)) return choose_branch(place, *branches, keyword == "oneOf");
      }
    }
    return build(place);
  }

  Made choose_branch(const Place& place, const Json& branches, bool only_one) {
    const auto is_null = [](const Json& branch) { return json_member(branch, "type") == "null"; };
    if (is_unwanted(place.name) && std::any_of(branches.begin(), branches.end(), is_null))
      return Made(std::in_place, nullptr);
    // A subtype may name its parent, which lists it among its branches.
    const auto is_taken = [&](const Json& branch) {
      const Json& target = follow_reference(root_, json_text(json_member(branch, "$ref")));
      return !target.is_null() && std::ranges::count(place.parts.schemas(), &target) > 0;
    };
    const bool has_taken = std::any_of(branches.begin(), branches.end(), is_taken);
    Made made;
    for (const Json& branch : branches) {
      if (has_taken && !is_taken(branch)) continue;
      Place next = place;
      next.settled.insert(&branches);
      next.parts.add(branch);
      tag_branch(next, branch);
      for (const Json& other : branches) {
        if (only_one && &other != &branch) next.shunned.merge(SchemaParts(root_, {&other}).required());
      }
      if (Made value = choose(next)) made = std::move(value);
      if (made && !made->is_null()) break;
    }
    return made;
  }

  Made build(const Place& place) {
    const SchemaParts& parts = place.parts;
    if (const Schemas fixed = parts.all("const"); !fixed.empty()) return Made(std::in_place, *fixed.front());
    if (!parts.first("enum").is_null()) return given_value(place);
    const std::string type = parts.likely_type();
    const bool is_leaf = type == "string" || type == "number" || type == "integer";
    if (is_leaf && options_.leaf) {
      if (Json chosen = options_.leaf(place.name, parts.leaf_keywords()); !chosen.is_null()) return chosen;
    }
    // A whole example in a request would hide its leaves from the caller.
    const bool takes_given = options_.is_response || !options_.leaf || (type != "object" && type != "array");
    if (Made given = takes_given ? given_value(place) : Made()) return given;
    if (is_leaf) return leaf(place);
    if (type == "object") return object(place);
    if (type == "array") return array(place);
    if (type == "boolean") return Json((place.variant == 0) == (!options_.is_response || tells_of_success(place.name)));
    return type == "null" ? Made(std::in_place, nullptr) : Made();
  }

  static Json leaf(const Place& place) {
    const Json keywords = place.parts.leaf_keywords();
    Json value = leaf_example(keywords);
    if (place.variant == 0) return value;
    Json varied = value;
    if (value.is_number_integer()) varied = value.get<int64_t>() + static_cast<int64_t>(place.variant);
    if (value.is_string() && !keywords.contains("format")) varied = json_text(value) + std::to_string(place.variant);
    return fits_leaf(varied, keywords) ? varied : value;
  }

  /// Gives whether the object may do with what it got.
  bool add_property(Json& object, const Place& place, const std::string& name) {
    const Schemas schemas = place.parts.of_property(name);
    const SchemaParts parts(root_, schemas);
    if (parts.first(options_.is_response ? "writeOnly" : "readOnly") == true) return true;
    const auto tag = place.tags.find(name);
    const bool is_tag = tag != place.tags.end() && parts.all("const").empty() && parts.takes(tag->second);
    Made value = is_tag ? Made(std::in_place, tag->second) : make(schemas, name, place.variant);
    if (value) object[name] = std::move(*value);
    return value.has_value();
  }

  Made object(const Place& place) {
    Json made = Json::object();
    for (const std::string& name : place.parts.required()) {
      if (!add_property(made, place, name)) return {};
    }
    const size_t least = count_in(place.parts.first("minProperties"), 0);
    const size_t most = count_in(place.parts.first("maxProperties"), SIZE_MAX);
    for (const Json* properties : place.parts.all("properties")) {
      for (const auto& [name, schema] : properties->items()) {
        const bool is_wanted = !options_.required_only && !is_unwanted(name) && !place.shunned.contains(name);
        if (!made.contains(name) && made.size() < most &&
            (is_wanted || made.size() < least || place.tags.contains(name)))
          add_property(made, place, name);
      }
    }
    for (size_t extra = made.size(); extra < least; ++extra) {
      if (!add_property(made, place, "key" + std::to_string(extra + 1))) return {};
    }
    return made;
  }

  Made array(const Place& place) {
    const SchemaParts& parts = place.parts;
    const Json& tuple = parts.first("items").is_array() ? parts.first("items") : parts.first("prefixItems");
    const size_t least = count_in(parts.first("minItems"), 0);
    const size_t wanted = std::max<size_t>({least, tuple.size(), is_unwanted(place.name) ? 0U : 1U});
    Json made = Json::array();
    while (made.size() < std::min(wanted, count_in(parts.first("maxItems"), SIZE_MAX))) {
      const Schemas schemas =
          tuple.is_array() && made.size() < tuple.size() ? Schemas{&tuple[made.size()]} : parts.all("items");
      Made item = make(schemas, place.name, parts.first("uniqueItems") == true ? made.size() : 0);
      if (!item || steps_++ > kMostSteps) break;
      made.push_back(std::move(*item));
    }
    return made.size() < least ? Made() : Made(std::in_place, std::move(made));
  }

  const Json& root_;
  const ExampleOptions& options_;
  /// The schemas of the values that are being made, outermost first.
  std::vector<Schemas> open_;
  size_t steps_ = 0;
};

}  // namespace

std::optional<Json> schema_example(const Json& schema, const Json& root, const ExampleOptions& options) {
  return Maker(root, options).make({&schema}, "");
}

}  // namespace faultdrill
