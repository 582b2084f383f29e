#include "gateway/stages/replies.hpp"

#include <fmt/format.h>

namespace faultdrill::gateway {
namespace {

using Kind = Result::Kind;

struct Replies {
  ReplyOptions options;

  Task<Result> run(Job& job, const Next& next) const {
    Result result = co_await next(job);
    if (result.kind != Kind::response) result = {.response = as_response(std::move(result), options)};
    co_return result;
  }
};

}  // namespace

HttpMessage as_response(Result result, const ReplyOptions& options) {
  if (result.kind == Kind::response) return std::move(result.response);
  if (result.kind == Kind::circuit_open) return json_response(options.open_status, options.open_body);
  int status = result.kind == Kind::timeout ? options.timeout_status : options.connection_status;
  if (result.rejected()) status = result.kind == Kind::throttled ? 429 : 503;
  HttpMessage response =
      json_response(status, fmt::format(R"({{"statusCode":{},"message":"{}"}})", status, reason_phrase(status)));
  if (result.kind == Kind::throttled && !options.wait_header.empty())
    response.headers.push_back({options.wait_header, result.wait_in_seconds()});
  return response;
}

Next with_replies(Next next, const ReplyOptions& options) { return wrap<Replies>(std::move(next), options); }

}  // namespace faultdrill::gateway
