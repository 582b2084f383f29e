#include "fakebackend/service.hpp"

#include <fmt/format.h>

#include "common/history/markers.hpp"

namespace faultdrill {
namespace {

std::string intent_handle(Id intent) { return fmt::format("intent {}", intent); }

/// Clients may quote a key in its header and not in a lookup.
std::string value_handle(std::string value) {
  std::erase(value, '"');
  return "value " + value;
}

std::string parameters_handle(const Pairs& parameters) {
  std::string handle = "parameters";
  for (const Pair& parameter : parameters) handle += " " + percent_encoded(parameter.value);
  return handle;
}

bool is_recorded(Id intent, const IntentTable& intents) { return intent != 0 && intents[intent].is_recorded; }

/// The same call recorded twice is two writes, also for a stack that makes its key from the arguments.
std::string key_in_ledger(const Service::Visit& visit, const Ledger& ledger, const IntentTable& intents) {
  const Id intent = visit.arrived.intent;
  const Ledger::Write* first = visit.key.empty() || intents.empty() ? nullptr : ledger.find_key(visit.key);
  const bool is_twin = first && first->intent != intent && first->payload == visit.arrived.payload &&
                       (is_recorded(intent, intents) || is_recorded(first->intent, intents));
  return is_twin ? fmt::format("{}\n{}", visit.key, intent) : visit.key;
}

std::vector<std::string> handles_of_write(const Service::Visit& visit, Id commit) {
  if (!visit.view.route().has_lookup) return {};
  std::vector<std::string> handles{value_handle(std::to_string(commit))};
  if (visit.arrived.intent != 0) handles.push_back(intent_handle(visit.arrived.intent));
  if (!visit.key.empty()) handles.push_back(value_handle(visit.key));
  if (!visit.view.parameters().empty()) handles.push_back(parameters_handle(visit.view.parameters()));
  return handles;
}

std::vector<std::string> handles_in_lookup(const Service::Visit& visit, const IntentTable& intents) {
  if (visit.arrived.tie == Tie::token || is_recorded(visit.arrived.intent, intents))
    return {intent_handle(visit.arrived.intent)};
  std::vector<std::string> handles;
  for (const Pair& pair : visit.view.parameters()) handles.push_back(value_handle(pair.value));
  for (const Pair& pair : parse_form(query_of(visit.view.request().target)))
    handles.push_back(value_handle(pair.value));
  if (!visit.key.empty()) handles.push_back(value_handle(visit.key));
  // With fixed arguments every intent has the same parameters, so they would find an earlier intent's write.
  handles.push_back(visit.arrived.intent == 0 ? parameters_handle(visit.view.parameters())
                                              : intent_handle(visit.arrived.intent));
  return handles;
}

}  // namespace

BackendReply Service::serve(const Visit& visit, const Step& step) {
  BackendReply reply;
  if (visit.arrived.role == Role::lookup) {
    reply.response = look_up(visit);
  } else if (visit.view.route().commits(visit.arrived.method)) {
    reply = write(visit, step.commit_after);
  } else {
    reply.response = healthy_answer(visit, 0);
  }
  apply(step, visit, reply);
  return reply;
}

void Service::apply(const Step& step, const Visit& visit, BackendReply& reply) {
  if (step.answer.status != 0 && !is_success(step.answer.status)) reply = {error_response(step.answer.status)};
  if (step.answer.has_body()) {
    reply.feed = nullptr;
    remove_value(reply.response.headers, "Content-Encoding");
  }
  lay_over(reply.response, step.answer, visit, 0);
}

BackendReply Service::write(const Visit& visit, std::optional<Duration> commit_after) {
  const std::string key = key_in_ledger(visit, ledger_, intents_);
  if (const Ledger::Write* earlier = key.empty() ? nullptr : ledger_.find_key(key)) {
    if (earlier->payload != visit.arrived.payload)
      return {error_response(422, "This idempotency key was used with another payload")};
    if (!ledger_.has_landed(*earlier))
      return {error_response(409, "A request with this idempotency key is still in progress")};
    BackendReply replay{earlier->answer, true};
    replay.response.headers.push_back({"Idempotent-Replayed", "true"});
    return replay;
  }
  if (!commit_after) return {healthy_answer(visit, 0)};
  const Id commit = ledger_.next_id();
  BackendReply reply{healthy_answer(visit, commit)};
  ledger_.add({.request = visit.arrived.id,
               .intent = visit.arrived.intent,
               .payload = visit.arrived.payload,
               .answer = reply.response},
              *commit_after, key, handles_of_write(visit, commit));
  return reply;
}

HttpMessage Service::look_up(const Visit& visit) {
  const Route& route = visit.view.route();
  for (const std::string& handle : handles_in_lookup(visit, intents_)) {
    if (const Ledger::Write* found = ledger_.find_handle(handle)) {
      HttpMessage response = found->answer;
      response.status = 200;
      if (route.described.valid()) lay_over(response, route.described.get(), visit, found->id);
      lay_over(response, route.respond, visit, found->id);
      return response;
    }
  }
  HttpMessage response = error_response(404);
  lay_over(response, route.missing, visit, 0);
  return response;
}

HttpMessage Service::healthy_answer(const Visit& visit, Id commit) {
  const Route& route = visit.view.route();
  const Answer* described = route.described.valid() ? &route.described.get() : nullptr;
  HttpMessage response = json_response(200, "");
  if (!route.respond.has_body() && !(described && described->has_body())) {
    const Pairs& parameters = visit.view.parameters();
    std::string& body = response.body;
    body.reserve(96);
    body.append(R"({"start":")").append(start_marker(visit.arrived.id)).append(R"(","id":")");
    append_json_escaped(body, parameters.empty() ? std::to_string(visit.arrived.id) : parameters.back().value);
    body.append(R"(","ok":true,"end":")").append(end_marker(visit.arrived.id)).append(R"("})");
  }
  if (described) lay_over(response, *described, visit, commit);
  lay_over(response, route.respond, visit, commit);
  return response;
}

void Service::lay_over(HttpMessage& response, const Answer& answer, const Visit& visit, Id commit) {
  const auto fill = [&](std::string_view name) -> Filling {
    if (name == "commit.id") return {std::to_string(commit)};
    if (name == "request.id") return {std::to_string(visit.arrived.id)};
    if (name == "start") return {start_marker(visit.arrived.id)};
    if (name == "end") return {end_marker(visit.arrived.id)};
    if (name == "now") return {format_iso_time(loop_.wall_now())};
    if (name != "token" && name != "number" && name != "uuid") return visit.view.filling(name);
    Random random = random_.derive(visit.arrived.id);
    return (visit.arrived.intent == 0 ? Tokens(random) : intents_[visit.arrived.intent].tokens)
        .filling(name)
        .value_or(Filling());
  };
  answer.lay_over(response, std::ref(fill));
}

}  // namespace faultdrill
