#include "driver/model/endpoint.hpp"

#include <fmt/format.h>

#include <ranges>

#include "driver/model/conversation.hpp"

namespace faultdrill::model {
namespace {

const Dialect* dialect_of(const HttpMessage& request) {
  for (const Dialect* dialect : {&kChatCompletions, &kResponses, &kMessages}) {
    if (request.method == "POST" && path_of(request.target).ends_with(dialect->path)) return dialect;
  }
  return nullptr;
}

HttpMessage response_with(const Answer& answer, const Dialect& dialect, bool is_streamed) {
  if (!is_streamed) return json_response(200, dump_json(dialect.plain(answer)));
  HttpMessage response{.status = 200, .body = dialect.streamed(answer)};
  response.headers.push_back({"Content-Type", "text/event-stream"});
  return response;
}

}  // namespace

Endpoint::Endpoint(Loop& loop)
    : loop_(loop),
      server_(loop, Address(), {.on_request = [this](HttpExchange& exchange) { return serve(exchange); }}) {}

std::shared_ptr<Conversation> Endpoint::begin(const std::string& tool, const std::string& token) {
  std::erase_if(conversations_, [](const auto& entry) { return entry.second.expired(); });
  auto conversation = std::make_shared<Conversation>(loop_, tool, token);
  conversations_[token] = conversation;
  return conversation;
}

// From the end, because a program with a memory sends earlier intents too.
std::shared_ptr<Conversation> Endpoint::owner_of(const Request& request) const {
  for (const Said& said : std::views::reverse(request.said)) {
    for (const auto& [token, entry] : conversations_) {
      if (auto conversation = entry.lock(); conversation && conversation->owns(said)) return conversation;
    }
  }
  return nullptr;
}

void Endpoint::refuse(HttpExchange& exchange, int status, std::string why) {
  const Json error{{"type", "invalid_request_error"}, {"message", "faultdrill's scripted model got " + why}};
  exchange.respond(json_response(status, dump_json({{"error", error}})));
  last_stray_ = std::move(why);
}

Task<> Endpoint::serve(HttpExchange& exchange) {
  const HttpMessage& http = exchange.request();
  const Dialect* dialect = dialect_of(http);
  if (!dialect) {
    co_return refuse(exchange, 404,
                     fmt::format("{} {}, which is not chat completions, Responses or Anthropic's messages", http.method,
                                 path_of(http.target)));
  }
  const Json body = parse_json(http.body);
  if (!body.is_object()) co_return refuse(exchange, 400, "a body that is not a JSON object");

  const Request request = dialect->read(body);
  Answer answer{.id = fmt::format("scripted{}", ++answers_), .model = json_text(json_at(body, "model"))};
  if (const std::shared_ptr<Conversation> conversation = owner_of(request)) {
    answer.call = co_await conversation->answer(request);
  } else {
    last_stray_ = "a request without the prompt";
  }
  exchange.respond(response_with(answer, *dialect, json_at(body, "stream") == true));
}

}  // namespace faultdrill::model
