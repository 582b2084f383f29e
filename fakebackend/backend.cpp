#include "fakebackend/backend.hpp"

namespace faultdrill {
namespace {

constexpr size_t kTargetExcerpt = 500;
constexpr size_t kBodyExcerpt = 500;

const Step kHealthy;

}  // namespace

Backend::Backend(Loop& loop, const BackendOptions& options, Recorder& recorder, Secrets& secrets, IntentTable& intents,
                 Random random)
    : loop_(loop),
      recorder_(recorder),
      secrets_(secrets),
      intents_(intents),
      random_(random),
      router_(options.routes),
      service_(loop, recorder, intents, random.derive("answers")),
      release_(loop),
      delivery_{loop, recorder, release_},
      scripts_(options.routes.size()),
      counts_(options.routes.size()) {
  for (size_t position = 0; position < scripts_.size(); ++position) {
    set_route_script(position, options.routes[position].script);
  }
  std::map<std::string, std::shared_ptr<Upstream>> by_url;
  for (const auto& [name, url] : options.upstreams) {
    std::shared_ptr<Upstream>& upstream = by_url[url.address.url() + url.target];
    if (!upstream) upstream = std::make_shared<Upstream>(loop, url, recorder, service_.ledger());
    upstreams_[name] = upstream;
  }
  for (const auto& [name, address] : options.backends) {
    Server& server = servers_.emplace_back(Server{name});
    server.http = std::make_unique<HttpServer>(
        loop, address,
        HttpServer::Handlers{
            [this, &server](HttpExchange& exchange) { return handle(exchange, server.name); },
            [this, &server](const HttpMessage& request) { return drops_unread(request, server.name); }});
  }
}

std::vector<BackendOptions::Listen> Backend::addresses() const {
  std::vector<BackendOptions::Listen> addresses;
  for (const Server& server : servers_) addresses.push_back({server.name, server.http->address()});
  return addresses;
}

void Backend::set_script(const Script& script, const std::function<bool(const Route&)>& applies) {
  const auto run = std::make_shared<ScriptRun>(script, random_.derive(++scripts_set_));
  for (size_t position = 0; position < scripts_.size(); ++position) {
    scripts_[position] = applies(router_.routes()[position]) ? run : nullptr;
  }
}

void Backend::set_route_script(size_t position, const Script& script) {
  const Random random = random_.derive(++scripts_set_);
  scripts_[position] = script.empty() ? nullptr : std::make_shared<ScriptRun>(script, random);
}

void Backend::pin(Id intent, bool healthy) {
  const auto& routes = router_.routes();
  const auto route = std::ranges::find(routes, intents_[intent].tool, &Route::tool);
  pinned_[intent] = healthy || route == routes.end() ? nullptr : scripts_[route - routes.begin()];
}

void Backend::refuse(bool refusing, std::string_view backend) {
  for (Server& server : servers_) server.http->refuse(refusing && (backend.empty() || backend == server.name));
}

ScriptRun* Backend::script_for(const TiedRequest& tied) {
  if (tied.role != Role::attempt) return nullptr;
  if (const auto pinned = pinned_.find(tied.intent); pinned != pinned_.end()) return pinned->second.get();
  return scripts_[tied.match.route - router_.routes().data()].get();
}

bool Backend::drops_unread(const HttpMessage& request, std::string_view backend) {
  const TiedRequest tied = tie_request(request, router_, intents_, loop_.now());
  const ScriptRun* script = script_for(tied);
  // A token may yet come in the body.
  if (!script || (tied.intent == 0 && !intents_.empty())) return false;
  return script->drops_unread({tied.intent, request.header(tied.match.route->idempotency), backend, &request});
}

void Backend::record_arrival(RequestArrived& arrived, const HttpMessage& request) {
  arrived.method = request.method;
  arrived.credentials = secrets_.digest_credentials(credentials_of(request, secrets_));
  const std::string target = secrets_.excerpt(request.target, kTargetExcerpt);
  const std::string body = request.body.empty() ? "" : secrets_.excerpt(request.body, kBodyExcerpt);
  RequestArrived recorded = arrived;
  recorded.target = target;
  recorded.body = body;
  recorder_.record(recorded);
}

Task<> Backend::handle(HttpExchange& exchange, std::string_view backend) {
  const HttpMessage& request = exchange.request();
  const Time now = loop_.now();
  TiedRequest tied = tie_request(request, router_, intents_, now);
  RequestArrived arrived{.id = ++requests_,
                         .intent = tied.intent,
                         .role = tied.role,
                         .tie = tied.tie,
                         .upstream = upstreams_.contains(backend),
                         .backend = backend};
  if (tied.role == Role::unrouted) {
    const std::string nearest = router_.nearest_route(request);
    arrived.note = nearest;
    record_arrival(arrived, request);
    if (arrived.upstream) return relay(exchange, arrived, {}, nullptr, 0s);
    return deliver(exchange, arrived.id,
                   {error_response(404, "No route takes this request; the nearest is " + nearest)}, nullptr, 0s);
  }

  ScriptRun* script = script_for(tied);
  RequestView view(request, std::move(tied.match));
  const std::string key = view.idempotency_key();
  Random random = random_;
  auto step = script ? script->take({tied.intent, key, backend, &request}, now, random) : nullptr;
  arrived.tool = view.route().tool;
  if (step) arrived.note = step->text;
  RouteCounts& counts = counts_[&view.route() - router_.routes().data()];
  ++counts.requests;
  counts.faults += !arrived.note.empty();
  if (exchange.has_whole_request()) arrived.payload = secrets_.digest(view.payload());
  if (!key.empty() && std::ranges::count(view.route().volatile_fields, view.route().idempotency) == 0) {
    arrived.key = secrets_.digest(key);
  }
  record_arrival(arrived, request);
  if (tied.role == Role::attempt && tied.intent != 0) intents_.attempt_arrived(tied.intent, tied.tie, now);
  const Duration delay = step ? step->delay.draw(random) : 0s;
  if (passes_on(arrived, view.route(), step ? *step : kHealthy))
    return relay(exchange, arrived, view.match(), std::move(step), delay);
  BackendReply reply = service_.serve({view, arrived, key}, step ? *step : kHealthy);
  return deliver(exchange, arrived.id, std::move(reply), std::move(step), delay);
}

Task<> Backend::deliver(HttpExchange& exchange, Id request, BackendReply reply, std::shared_ptr<const Step> step,
                        Duration delay) {
  Delivery delivery(delivery_, exchange, request);
  if (!step && reply.response.pieces.empty()) co_return delivery.send(reply);
  const std::shared_ptr<void> held = held_;
  const Step& taken = step ? *step : kHealthy;
  co_await delivery.send(std::move(reply), taken, delay);
}

bool Backend::passes_on(const RequestArrived& arrived, const Route& route, const Step& step) const {
  const bool is_kept = !passes_on_writes_ && arrived.role == Role::attempt && route.commits(arrived.method);
  return arrived.upstream && step.commit_after && !route.answers_itself && !is_kept;
}

Task<> Backend::relay(HttpExchange& exchange, RequestArrived arrived, RouteMatch match,
                      std::shared_ptr<const Step> step, Duration delay) {
  Delivery delivery(delivery_, exchange, arrived.id);
  const std::shared_ptr<void> held = held_;
  const Time due = loop_.now() + delay;
  const Step& taken = step ? *step : kHealthy;
  const Route* route = match.route;
  RequestView view(exchange.request(), std::move(match));
  const std::string key = route ? view.idempotency_key() : "";
  Upstream::Errand errand{.request = exchange.request(), .id = arrived.id, .origin = exchange.origin()};
  if (route && route->commits(arrived.method)) errand.write = {route->tool, key, taken.commit_after.value_or(0s)};

  // A fault that needs no answer does not wait for a write that is to land late.
  const bool waits = !errand.write || errand.write->after == 0s || taken.sends_success_status();
  Task<BackendReply> answer = upstreams_.find(arrived.backend)->second->pass_on(std::move(errand));
  BackendReply reply{json_response(200, "")};
  if (waits) reply = co_await answer;
  answer = {};
  if (step) service_.apply(*step, {view, arrived, key}, reply);
  co_await delivery.send(std::move(reply), taken, due - loop_.now());
}

}  // namespace faultdrill
