#include "gateway/stages/flow_call.hpp"

#include <fmt/format.h>

namespace faultdrill::gateway::flow {
namespace {

using Op = Expression::Op;

Value header_value(const HttpMessage& message, const std::string& name) {
  const std::string* found = find_value(message.headers, name);
  return found ? Value(*found) : Value();
}

void set_header(HttpMessage& message, const std::string& name, const Value& value) {
  remove_value(message.headers, name);
  if (value != Value()) message.headers.push_back({name, text_of(value)});
}

}  // namespace

Call::Call(Job& job, const Next& next)
    : job(job), next(next), given_request_(job.request), given_backend_(job.backend), id_(job.random()) {}

Call::~Call() {
  job.request = std::move(given_request_);
  job.backend = std::move(given_backend_);
}

Value Call::value_of(const Expression& expression) {
  return evaluate(expression, [this](const Expression& fact) { return value_of_fact(fact); }).value_or(Value());
}

Value Call::value_of_fact(const Expression& fact) {
  const std::string name = text_of(fact.value);
  switch (fact.op) {
    case Op::variable:
      return variables[name];
    case Op::request_header:
      return header_value(job.request, name);
    case Op::response_header:
      return header_value(response, name);
    case Op::method:
      return job.request.method;
    case Op::path:
      return std::string(path_of(job.request.target));
    case Op::call_id:
      return fmt::format("{:016x}", id_);
    case Op::fresh_id:
      return fmt::format("{:016x}", job.random());
    case Op::responded:
      return responded ? Value(true) : Value();
    case Op::status:
      return static_cast<double>(response.status);
    case Op::reason:
      return std::string(reason_phrase(response.status));
    case Op::body:
      return response.body;
    default:
      return failure;
  }
}

void Call::take(Result result, const ReplyOptions& replies) {
  constexpr auto kFailures =
      name_list("", "connection", "connection", "timeout", "circuit_open", "throttled", "throttled");
  const std::string_view name = kFailures[static_cast<size_t>(result.kind)];
  failure = name.empty() ? Value() : Value(std::string(name));
  responded = name.empty() || result.rejected();
  label = result.label;
  response = as_response(std::move(result), replies);
}

void Call::edit(const Edit& edit) {
  const Value value = value_of(edit.value);
  if (edit.part == Edit::Part::request_header) set_header(job.request, edit.header, value);
  if (edit.part == Edit::Part::response_header) set_header(response, edit.header, value);
  if (edit.part == Edit::Part::body) response.body = text_of(value);
  if (const double status = number_of(value); edit.part == Edit::Part::status)
    response.status = status >= 200 && status < 600 ? static_cast<int>(status) : 500;
}

}  // namespace faultdrill::gateway::flow
