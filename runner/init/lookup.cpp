#include "runner/init/lookup.hpp"

#include "runner/init/answers.hpp"
#include "runner/init/routes.hpp"
#include "runner/init/traits.hpp"

namespace faultdrill::init {
namespace {

/// The ways in which APIs say "found" and "missing". The first is the default: the write's own answer, or 404.
std::vector<Lookup> lookups_on(const std::string& route) {
  const Json one = Json::array({answer_with_token()["json"]});
  const Json none = Json::array();
  return {{route}, {route, as_answer(one), as_answer(none)}, {route, wrapped_list(one), wrapped_list(none)}};
}

bool is_on(const std::string& route, const SeenRequest& request) {
  return pattern_of(route).match(request.message.method, request.message.target).has_value();
}

bool is_settled_without_resending(const Sighting& sighting, const ToolDraft& tool) {
  const auto is_write = [&](const SeenRequest& request) { return is_on(tool.route, request); };
  return sighting.succeeded && std::ranges::count_if(sighting.requests, is_write) == 1;
}

/// A read after the lost write that a healthy call does not make.
std::string new_read(const Sighting& sighting, const ToolDraft& tool) {
  bool is_after = false;
  for (const SeenRequest& request : sighting.requests) {
    if (is_after && request.message.method == "GET" && !tool.steps.contains(request.route)) return request.route;
    is_after |= is_on(tool.route, request);
  }
  return "";
}

}  // namespace

Json Lookup::answer_if_missing() const { return missing.is_null() ? Json{{"status", 404}} : missing; }

Task<Lookup> lookup_before_write(Probe& probe, const ToolDraft& tool, const Json& listing, Answers answers,
                                 std::string last_route) {
  const std::vector<Lookup> lookups = lookups_on(last_route);
  for (const Lookup& lookup : lookups) {
    answers[lookup.route] = lookup.answer_if_missing();
    const Sighting sighting = co_await probe.call(tool, answers, "");
    const SeenRequest* main = main_request(sighting, listing);
    if (!main) break;
    if (effect_of(main->message, listing) != Effect::read) co_return lookup;
  }
  co_return Lookup();
}

Task<Lookup> lookup_after_lost_write(Probe& probe, const ToolDraft& tool, Answers answers) {
  const Sighting first = co_await probe.call(tool, answers, tool.route);
  const std::vector<Lookup> lookups = lookups_on(new_read(first, tool));
  if (lookups.front().route.empty() || is_settled_without_resending(first, tool)) co_return lookups.front();
  for (size_t next = 1; next < lookups.size(); ++next) {
    answers[lookups[next].route] = lookups[next].found;
    const Sighting sighting = co_await probe.call(tool, answers, tool.route);
    if (is_settled_without_resending(sighting, tool)) co_return lookups[next];
  }
  co_return lookups.front();
}

}  // namespace faultdrill::init
