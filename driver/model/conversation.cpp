#include "driver/model/conversation.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"

namespace faultdrill::model {

Task<> Conversation::wait_until_asked(Time deadline) {
  while (!asked_ && !ending_ && loop_.now() < deadline) co_await changed_.wait(deadline);
}

Task<Reply> Conversation::call(Json arguments) {
  calls_.push_back({fmt::format("call_{}_{}", token_, calls_.size() + 1), tool_, std::move(arguments)});
  changed_.notify();
  while (has_open_call() && !ending_) co_await changed_.wait();
  if (has_open_call()) results_.push_back(*ending_);
  co_return results_.back();
}

void Conversation::close() {
  closed_ = true;
  changed_.notify();
}

void Conversation::end(Reply reply) {
  reply.then = Reply::Then::program_stops;
  ending_ = std::move(reply);
  close();
}

size_t Conversation::step_of(const Said& said) const {
  const auto found = std::ranges::find(calls_, said.call_id, &ToolCall::id);
  return found == calls_.end() ? 0 : found - calls_.begin() + 1;
}

bool Conversation::owns(const Said& said) const {
  return said.call_id.empty() ? contains(said.text, token_) : step_of(said) > 0;
}

void Conversation::hear(const Request& request, bool may_call) {
  if (!may_call) other_tools_ = request.forbids_calls ? std::vector<std::string>() : request.tools;
  asked_ |= may_call;
  changed_.notify();
  if (!has_open_call()) return;
  const auto result = std::ranges::find(request.said, calls_.back().id, &Said::call_id);
  if (result != request.said.end()) {
    results_.push_back({.outcome = result->is_error ? Outcome::tool_error : Outcome::unclear,
                        .text = result->text,
                        .then = may_call ? Reply::Then::agent_decides : Reply::Then::program_stops});
  } else if (may_call) {
    results_.push_back({.outcome = Outcome::unseen,
                        .text = "the program asked the model again, and left the result out",
                        .then = Reply::Then::program_starts_over});
  }
}

Task<std::optional<ToolCall>> Conversation::answer(Request request) {
  const bool may_call = !request.forbids_calls && (request.keeps_tools || std::ranges::count(request.tools, tool_) > 0);
  hear(request, may_call);
  if (!may_call) co_return std::nullopt;
  const size_t next = results_.size();
  while (!closed_ && calls_.size() <= next) co_await changed_.wait();
  if (closed_) co_return std::nullopt;
  co_return calls_[next];
}

}  // namespace faultdrill::model
