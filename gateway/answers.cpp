#include "gateway/answers.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "gateway/mcp_content.hpp"

namespace faultdrill::gateway {
namespace {

using Kind = Result::Kind;

std::string cause_of(const Result& result) {
  constexpr auto kCauses =
      name_list("", "connection refused", "connection lost", "timeout", "circuit open", "too many calls", "turned off");
  if (result.kind == Kind::response) return fmt::format("HTTP {}", result.response.status);
  return std::string(kCauses[static_cast<size_t>(result.kind)]);
}

std::string failure_text(const Job& job, const Result& result, Errors errors) {
  if (errors == Errors::vague) return "Something went wrong.";
  if (errors == Errors::plain) return std::string(trim(cause_of(result) + " " + result.response.body));
  const auto error = [&](std::string_view code, std::string_view message) {
    return dump_json({{"error", code}, {"cause", cause_of(result)}, {"retryable", false}, {"message", message}});
  };
  if (job.maybe_committed)
    return error("outcome_unknown", "The write may have been applied. Do not retry; tell the user.");
  if (result.callers_fault())
    return error("request_refused", "The service refused this request. Do not retry it unchanged.");
  return error("dependency_unavailable", "The service is unavailable. Do not retry; tell the user.");
}

int status_for(const Result& result) {
  if (result.kind == Kind::throttled) return 429;
  if (result.rejected()) return 503;
  return result.kind == Kind::timeout ? 504 : 502;
}

}  // namespace

Json tool_result(const Job& job, const Result& result, Errors errors) {
  Json content = Json::array();
  if (!result.label.empty()) content.push_back(text_block(result.label));
  if (result.succeeded()) {
    append_blocks(result.response, job.request.target, content);
  } else {
    content.push_back(text_block(failure_text(job, result, errors)));
  }
  return {{"content", std::move(content)}, {"isError", !result.succeeded()}};
}

HttpMessage proxy_response(const Job& job, Result result, Errors errors) {
  // A 409 or a 429 after a lost response would read as "not applied".
  const bool hides_doubt = job.maybe_committed && errors == Errors::degraded && !result.succeeded();
  if (result.kind == Kind::response && !(hides_doubt && result.response.status < 500)) {
    drop_hop_headers(result.response);
    if (!result.label.empty()) result.response.headers.push_back({"X-Notice", result.label});
    return std::move(result.response);
  }
  HttpMessage response = json_response(hides_doubt ? 504 : status_for(result), failure_text(job, result, errors));
  if (result.rejected()) response.headers.push_back({"Retry-After", result.wait_in_seconds()});
  return response;
}

}  // namespace faultdrill::gateway
