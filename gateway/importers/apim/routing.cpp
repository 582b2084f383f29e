#include "gateway/importers/apim/routing.hpp"

#include <fmt/format.h>

namespace faultdrill::gateway::apim {
namespace {

/// A URL may hold a key, so only its host is shown.
std::string host_of(std::string_view url) {
  if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  url = url.substr(0, url.find_first_of("/?#"));
  return std::string(url.substr(url.rfind('@') + 1));
}

class Router {
 public:
  Router(const std::vector<Backend>& resources, Layer& layer) : resources_(resources), layer_(layer) {}

  [[nodiscard]] const Backend* named(std::string_view name) const {
    const auto found =
        std::ranges::find_if(resources_, [&](const Backend& each) { return equal_ignoring_case(each.name, name); });
    return found == resources_.end() ? nullptr : &*found;
  }

  /// The resources that neither a target nor a pool names.
  [[nodiscard]] std::vector<const Backend*> unclaimed(const std::vector<Target>& targets) const {
    std::set<const Backend*> claimed;
    for (const Target& target : targets) claimed.insert(named(target.name));
    for (const Backend& pool : resources_) {
      for (const Backend::Member& member : pool.pool) claimed.insert(named(member.name));
    }
    std::vector<const Backend*> rest;
    for (const Backend& each : resources_) {
      if (!claimed.contains(&each)) rest.push_back(&each);
    }
    return rest;
  }

  /// Gives its place.
  size_t add(const std::string& name, const std::string& label, const Backend* resource) {
    const auto earlier = std::ranges::find(destinations, name, &Destination::name);
    if (earlier != destinations.end()) return earlier - destinations.begin();
    const size_t place = destinations.size();
    destinations.push_back({.name = name, .breaker = resource ? breaker_of(*resource, layer_) : std::nullopt});
    labels_.push_back(label);
    if (!resource || resource->pool.empty()) return place;
    std::vector<Backend::Member> members = resource->pool;
    std::ranges::stable_sort(members, {}, &Backend::Member::priority);
    for (const Backend::Member& member : members) {
      const Backend* inner = named(member.name);
      if (inner && !inner->pool.empty()) inner->properties.fail("a pool cannot be a member of a pool");
      if (!inner) note_plain(member.name);
      const size_t member_place = add(member.name, member.name, inner);
      destinations[place].pool.push_back({member_place, member.priority, member.weight});
    }
    return place;
  }

  void note_plain(const std::string& name) {
    layer_.assume(fmt::format("no backend JSON is listed for {}, so it has no breaker", name));
  }

  void bind(std::vector<std::string>& backends, const Location& where) {
    std::vector<std::string> labels;
    for (size_t place = 0; place < destinations.size(); ++place) {
      if (destinations[place].pool.empty() && std::ranges::count(labels, labels_[place]) == 0)
        labels.push_back(labels_[place]);
    }
    if (backends.empty() && labels.size() > 1) backends = labels;
    if (labels.size() > std::max<size_t>(1, backends.size())) {
      where.fail(fmt::format("the policy sends to {} ({}), and has only {}", counted(labels.size(), "backend"),
                             join(labels, ", "), backends.size()),
                 "list as many under \"backends\" (or leave that key out), or give as many with --backend");
    }
    const std::map<std::string, std::string> bound = paired(labels, backends);
    for (size_t place = 0; place < destinations.size(); ++place) {
      if (bound.contains(labels_[place])) destinations[place].backend = bound.at(labels_[place]);
    }
  }

  std::vector<Destination> destinations;

 private:
  /// A lone label with no namesake stays unbound, so that a layer further out can still choose the backend.
  std::map<std::string, std::string> paired(const std::vector<std::string>& labels, std::vector<std::string> free) {
    std::map<std::string, std::string> bound;
    for (const std::string& label : labels) {
      const auto found = std::ranges::find_if(free, [&](const std::string& name) {
        return equal_ignoring_case(name, label) || equal_ignoring_case(name, split(label, '.').front());
      });
      if (found == free.end()) continue;
      bound[label] = *found;
      free.erase(found);
    }
    auto next = free.begin();
    for (const std::string& label : labels) {
      if (bound.contains(label) || labels.size() == 1) continue;
      bound[label] = *next++;
      layer_.assume(fmt::format("{} is the backend \"{}\", by their order", label, bound[label]));
    }
    return bound;
  }

  const std::vector<Backend>& resources_;
  Layer& layer_;
  /// What each destination is called among the gateway's backends and in reports.
  std::vector<std::string> labels_;
};

std::vector<std::string> names_of(const std::vector<const Backend*>& resources) {
  std::vector<std::string> names;
  for (const Backend* each : resources) names.push_back(each->name);
  return names;
}

/// A resource that no one names goes to a target that names none, if that is beyond doubt: it has no name of its own,
/// or the target has none, or the target's is a template's placeholder.
const Backend* guess_for(const Target& target, const std::vector<const Backend*>& unclaimed) {
  if (unclaimed.empty() || target.is_url) return nullptr;
  if (!target.name.empty() && !unclaimed.front()->is_named) return unclaimed.front();
  const bool is_open =
      target.name.empty() || target.name.find_first_of("{$%") != std::string::npos || target.name.starts_with("__");
  return is_open && unclaimed.size() == 1 ? unclaimed.front() : nullptr;
}

}  // namespace

std::vector<Destination> route_targets(const std::vector<Target>& targets, const std::vector<Backend>& resources,
                                       const Node* chosen, Surroundings& around, Layer& layer) {
  Router router(resources, layer);
  std::vector<const Backend*> unclaimed = router.unclaimed(targets);
  if (chosen && !router.named(chosen->text))
    chosen->fail("no listed JSON has this backend", suggestion(chosen->text, names_of(unclaimed)));
  std::vector<Target> in_order = targets;
  std::ranges::stable_partition(in_order, [](const Target& target) { return target.name.empty(); });
  bool uses_any = false;
  for (const Target& target : in_order) {
    const Backend* resource = router.named(target.name.empty() && chosen ? chosen->text : target.name);
    if (!resource) resource = guess_for(target, unclaimed);
    const bool is_id = !target.name.empty() && !target.is_url;
    if (is_id && !resource) router.note_plain(target.name);
    if (is_id && resource && !equal_ignoring_case(resource->name, target.name))
      layer.assume(fmt::format("backend-id {} is the JSON's {}", target.name, resource->name));
    uses_any |= resource != nullptr;
    std::erase(unclaimed, resource);
    const std::string unnamed = resource ? resource->name : "default";
    router.add(target.name, is_id ? target.name : target.is_url ? host_of(target.name) : unnamed, resource);
  }
  if (!resources.empty() && !uses_any) {
    resources.front().properties.fail("the policy uses none of these backends: " + join(names_of(unclaimed), ", "),
                                      "match a name with a backend-id, or choose one with {file: FILE, backend: NAME}");
  }
  if (!unclaimed.empty()) layer.ignored.push_back("the unused backends " + join(names_of(unclaimed), ", "));
  router.bind(around.backends, targets.back().where);
  return std::move(router.destinations);
}

}  // namespace faultdrill::gateway::apim
