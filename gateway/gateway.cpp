#include "gateway/gateway.hpp"

#include <nlohmann/json.hpp>

#include "gateway/answers.hpp"
#include "gateway/mcp_reply.hpp"
#include "gateway/mcp_server.hpp"
#include "gateway/relay.hpp"

namespace faultdrill::gateway {
namespace {

HttpMessage request_on(const RoutePattern& route, const Json& arguments) {
  RoutePattern::Filled filled = route.fill(arguments);
  HttpMessage request{.method = route.method(), .target = std::move(filled.target), .body = std::move(filled.body)};
  if (!request.body.empty()) request.headers.push_back({"Content-Type", "application/json"});
  return request;
}

void pass_on(std::string_view header, const HttpMessage& from, HttpMessage& to) {
  if (const std::string* value = find_value(from.headers, header)) set_value(to.headers, header, *value);
}

/// The lookup, if the arguments have all that its route needs.
std::optional<HttpMessage> lookup_for(const Tool& tool, const HttpMessage& request, const Json& arguments) {
  if (!tool.lookup) return std::nullopt;
  Json needed = Json::object();
  for (const std::string& name : tool.lookup->parameters()) {
    if (!arguments.contains(name)) return std::nullopt;
    needed[name] = arguments[name];
  }
  HttpMessage lookup = request_on(*tool.lookup, needed);
  pass_on("Authorization", request, lookup);
  return lookup;
}

}  // namespace

Gateway::Gateway(const Context& context, const Options& options, Address listen, const std::vector<Upstream>& backends,
                 Random random)
    : context_(context),
      options_(options),
      random_(random),
      send_(send_to(context, backends)),
      server_(context.loop, std::move(listen), {[this](HttpExchange& exchange) {
                return options_.speaks_mcp ? serve_mcp(exchange) : serve_proxy(exchange);
              }}) {
  use(options.layers);
}

void Gateway::use(const std::vector<Layer>& layers) {
  pipeline_ = std::make_shared<const Next>(with_layers(send_, context_, layers));
  errors_ = layers.front().policy.errors;
}

Task<Result> Gateway::run(Job& job) {
  // A call that is open when the layers change ends under the old ones.
  const std::shared_ptr<const Next> pipeline = pipeline_;
  co_return co_await (*pipeline)(job);
}

Job Gateway::make_job(const Tool& tool, HttpMessage request, const Json& arguments) {
  std::optional<HttpMessage> lookup = lookup_for(tool, request, arguments);
  return {tool, std::move(request), std::move(lookup), random_.derive(++calls_)};
}

Task<> Gateway::serve_proxy(HttpExchange& exchange) {
  HttpMessage request = exchange.request();
  drop_hop_headers(request);
  const Tool unlisted{.effect = effect_of_method(request.method)};
  const Tool* tool = &unlisted;
  Json arguments = Json::object();
  for (const Tool& listed : options_.tools) {
    const auto parameters = listed.route.match(request.method, request.target);
    if (!parameters || (tool != &unlisted && tool->route.specificity() >= listed.route.specificity())) continue;
    tool = &listed;
    if (Json body = listed.lookup ? parse_json(request.body) : Json(); body.is_object()) arguments = std::move(body);
    for (const auto& [name, value] : *parameters) arguments[name] = value;
  }
  Job job = make_job(*tool, std::move(request), arguments);
  Relay relay(exchange);
  job.on_progress = [&relay](const HttpMessage& so_far) { relay.pass_on(so_far); };
  Result result = co_await run(job);
  if (relay.has_begun()) co_return relay.finish(!job.broke_off);
  exchange.respond(proxy_response(job, std::move(result), errors_));
}

Task<> Gateway::serve_mcp(HttpExchange& exchange) {
  const Json message = parse_json(exchange.request().body);
  const auto routed = route_mcp(exchange.request(), message, options_.tools);
  if (const auto* response = std::get_if<HttpMessage>(&routed)) co_return exchange.respond(*response);

  const Tool& tool = *std::get<const Tool*>(routed);
  const Json& arguments = json_at(message, "params.arguments");
  HttpMessage request = request_on(tool.route, arguments);
  pass_on("traceparent", exchange.request(), request);
  pass_on("Authorization", exchange.request(), request);
  Job job = make_job(tool, std::move(request), arguments);
  Task<Result> call = run(job);
  McpReply reply(exchange, message);
  co_await reply.report_progress(context_.loop, call);
  const Result result = co_await call;
  reply.finish(tool_result(job, result, errors_));
}

}  // namespace faultdrill::gateway
