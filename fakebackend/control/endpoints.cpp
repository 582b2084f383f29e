#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "common/base/version.hpp"
#include "common/config/document.hpp"
#include "fakebackend/control/api.hpp"
#include "fakebackend/control/history_pages.hpp"
#include "fakebackend/control/live_page.hpp"

namespace faultdrill::control {
namespace {

constexpr size_t kDefaultPage = 1000;
constexpr size_t kLongestPage = 10'000;
constexpr Duration kLongestSettling = 30s;
/// Judging takes about as much memory as the history takes disk.
constexpr size_t kLargestJudged = 1 << 30;

const FieldTable kSessionFields{"a session",
                                {
                                    {"name", kScalar, "Letters, digits, - and _. Default: a fresh one."},
                                    {"port", kScalar, "Of its backend. Default: a free one."},
                                }};

const std::vector<Field> kRouteName{{"route", kScalar, "The route's name. Default: every route."}};
const FieldTable kScriptFields{"a script", joined_fields({kRouteName, script_fields()})};

Node body_of(const Ask& ask) { return parse_document("body", trim(ask.body).empty() ? "{}" : ask.body); }

std::string text_of(const Ask& ask, std::string_view name) { return std::string(value_or_empty(ask.parameters, name)); }

size_t number_of(const Ask& ask, std::string_view name, size_t otherwise) {
  const std::string* text = find_value(ask.parameters, name);
  const auto number = text ? parse_number<size_t>(*text) : otherwise;
  if (!number) throw Rejection(400, fmt::format("\"{}\" must be a whole number", name));
  return *number;
}

/// A parameter that may be repeated, or list its values with commas.
std::vector<std::string> choices_of(const Ask& ask, std::string_view name, const std::vector<std::string>& known) {
  std::vector<std::string> chosen;
  for (const Pair& pair : ask.parameters) {
    if (pair.name != name) continue;
    for (const std::string_view value : split(pair.value, ',')) {
      if (std::ranges::count(known, chosen.emplace_back(lower(value))) == 0)
        throw Rejection(400, fmt::format("this history has no {} \"{}\"; {}", name, value, suggestion(value, known)));
    }
  }
  return chosen;
}

template <typename... Kinds>
std::vector<std::string> event_names(const History::Lists<Kinds...>* /*tag*/) {
  return {std::string(Kinds::kName)...};
}

template <typename Work>
auto in_session(const Ask& ask, const Work& work) {
  const std::string* name = find_value(ask.parameters, "session");
  return ask.api.on_loop([&](Sessions& sessions) { return work(sessions[name ? *name : kDefaultSession]); });
}

HttpMessage reply(const Json& body, int status = 200) { return json_response(status, dump_json(body) + "\n"); }

Json status_json(const Status& status) {
  const HistoryFile& file = *status.history.file;
  Json json{{"session", status.session},
            {"backend", status.backend.url()},
            {"refusing", status.refusing},
            {"history", {{"id", file.number}, {"file", file.path.string()}, {"bytes", status.history.bytes}}},
            {"routes", Json::array()}};
  for (const CounterInfo& counter : kCounters)
    json["counters"][std::string(counter.name)] = status.counters.*counter.value;
  for (const RouteStatus& route : status.routes) {
    json["routes"].push_back({{"name", route.name},
                              {"match", route.match},
                              {"script", route.script},
                              {"requests", route.requests},
                              {"faults", route.faults}});
  }
  return json;
}

/// Answers with the state just after the change.
HttpMessage change(const Ask& ask, const std::function<void(Session&)>& apply) {
  return reply(status_json(in_session(ask, [&](Session& session) {
    apply(session);
    return session.status();
  })));
}

std::vector<Status> statuses(const Ask& ask) { return ask.api.on_loop(std::mem_fn(&Sessions::statuses)); }

Snapshot snapshot(const Ask& ask) {
  return in_session(ask, [](Session& session) { return session.recording().snapshot(); });
}

PageRange range_of(const Ask& ask) {
  const PageRange range{number_of(ask, "from", 0), number_of(ask, "limit", kDefaultPage)};
  if (range.limit == 0 || range.limit > kLongestPage)
    throw Rejection(400, fmt::format("\"limit\" must be from 1 to {}", kLongestPage));
  return range;
}

HttpMessage get_page(const Ask& /*ask*/) { return page_file("index.html"); }
HttpMessage get_page_file(const Ask& ask) { return page_file(text_of(ask, "file")); }

// It goes through the loop, so that a stuck backend is not called healthy.
HttpMessage get_health(const Ask& ask) {
  ask.api.on_loop([](Sessions& /*sessions*/) {});
  return reply({{"status", "ok"}, {"version", kVersion}});
}

HttpMessage get_metrics(const Ask& ask) {
  return {
      .status = 200, .headers = {{"Content-Type", "text/plain; version=0.0.4"}}, .body = metrics_text(statuses(ask))};
}

HttpMessage list_sessions(const Ask& ask) {
  Json all = Json::array();
  for (const Status& status : statuses(ask)) all.push_back(status_json(status));
  return reply({{"sessions", all}});
}

HttpMessage open_session(const Ask& ask) {
  const Node body = body_of(ask);
  const Fields fields(body, kSessionFields);
  const std::string name = fields.get("name", read_text).value_or("");
  const int port = fields.get("port", [](const Node& node) { return read_integer(node, 0, UINT16_MAX); }).value_or(0);
  return reply(status_json(ask.api.on_loop([&](Sessions& sessions) { return sessions.add(name, port).status(); })),
               201);
}

HttpMessage delete_session(const Ask& ask) {
  const std::string name = text_of(ask, "name");
  ask.api.on_loop([&](Sessions& sessions) { sessions.remove(name); });
  return reply({{"deleted", name}});
}

HttpMessage get_status(const Ask& ask) { return reply(status_json(in_session(ask, std::mem_fn(&Session::status)))); }

HttpMessage put_routes(const Ask& ask) {
  const auto setup = std::make_shared<const ServeFile>(read_serve_file(body_of(ask)));
  return change(ask, [&](Session& session) { session.restart(setup); });
}

HttpMessage delete_routes(const Ask& ask) {
  const auto setup = ask.api.on_loop([](Sessions& sessions) { return sessions.first_setup(); });
  return change(ask, [&](Session& session) { session.restart(setup); });
}

HttpMessage reset(const Ask& ask) {
  return change(ask, [](Session& session) { session.restart(session.recording().setup()); });
}

HttpMessage put_script(const Ask& ask) {
  const Node body = body_of(ask);
  const Fields fields(body, kScriptFields);
  if (!fields.find("script") && !fields.find("rate_limit"))
    body.fail("this sets no fault", "give script or rate_limit; DELETE /script clears them");
  const std::string route = fields.get("route", read_text).value_or("");
  const Script script = read_script_fields(fields, Script::Per::route);
  return change(ask, [&](Session& session) { session.set_script(route, script); });
}

HttpMessage delete_script(const Ask& ask) {
  return change(ask, [&](Session& session) { session.set_script(text_of(ask, "route"), {}); });
}

HttpMessage refuse(const Ask& ask) { return change(ask, &Session::refuse); }
HttpMessage heal(const Ask& ask) { return change(ask, &Session::heal); }

HttpMessage get_history(const Ask& ask) {
  const auto kinds = choices_of(ask, "event", event_names(static_cast<const History::EventLists*>(nullptr)));
  return json_response(200, history_page(snapshot(ask), range_of(ask), kinds));
}

HttpMessage get_ledger(const Ask& ask) { return json_response(200, ledger_page(snapshot(ask), range_of(ask))); }

HttpMessage begin_call(const Ask& ask) {
  const CallStart start = read_call_start(body_of(ask));
  const Tokens tokens = in_session(ask, [&](Session& session) { return session.recording().begin_call(start); });
  const std::string traceparent = fmt::format("00-{}-{}-01", tokens.trace_id, tokens.trace_id.substr(16));
  return reply({{"token", tokens.word}, {"uuid", tokens.uuid}, {"traceparent", traceparent}}, 201);
}

HttpMessage end_call(const Ask& ask) {
  const CallEnd end = read_call_end(body_of(ask));
  const std::string token = text_of(ask, "token");
  return reply(
      {{"attempts", in_session(ask, [&](Session& session) { return session.recording().end_call(token, end); })}});
}

HttpMessage get_verdict(const Ask& ask) {
  constexpr Duration kStep = 20ms;
  Snapshot history = snapshot(ask);
  // A write that is still to land may be the duplicate.
  for (Duration left = kLongestSettling; history.settles_in > 0s && history.settles_in <= left; left -= kStep) {
    std::this_thread::sleep_for(kStep);
    history = snapshot(ask);
  }
  if (history.bytes > kLargestJudged)
    throw Rejection(409, "this history is over the limit of 1 GB; reset, or judge its file with \"faultdrill check\"");
  return json_response(200, ask.api.judge(history, choices_of(ask, "check", history.setup->checks)));
}

}  // namespace

const std::vector<Endpoint>& endpoints() {
  static const std::vector<Endpoint> kAll{
      {"GET /", get_page, {"session"}, nullptr, true},
      {"GET /page/{file}", get_page_file, {}, nullptr, true},
      {"GET /health", get_health, {}, nullptr, true},
      {"GET /metrics", get_metrics},
      {"GET /sessions", list_sessions},
      {"POST /sessions", open_session, {}, &kSessionFields},
      {"DELETE /sessions/{name}", delete_session},
      {"GET /status", get_status, {"session"}},
      {"PUT /routes", put_routes, {"session"}, &kServeFileFields},
      {"DELETE /routes", delete_routes, {"session"}},
      {"POST /reset", reset, {"session"}},
      {"PUT /script", put_script, {"session"}, &kScriptFields},
      {"DELETE /script", delete_script, {"session", "route"}},
      {"POST /refuse", refuse, {"session"}},
      {"POST /heal", heal, {"session"}},
      {"GET /history", get_history, {"session", "from", "limit", "event"}},
      {"GET /ledger", get_ledger, {"session", "from", "limit"}},
      {"POST /calls", begin_call, {"session"}, &kCallStartFields},
      {"POST /calls/{token}/end", end_call, {"session"}, &kCallEndFields},
      {"GET /verdict", get_verdict, {"session", "check"}},
  };
  return kAll;
}

}  // namespace faultdrill::control
