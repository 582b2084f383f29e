#include "assertions/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace faultdrill {
namespace {

constexpr size_t kKeptAtStart = 5;
constexpr size_t kKeptAtEnd = 6;

Evidence in_order(Evidence moments) {
  std::ranges::sort(moments, {}, &Moment::line);
  if (moments.size() <= kKeptAtStart + kKeptAtEnd + 1) return moments;
  const auto first_cut = moments.begin() + kKeptAtStart;
  const auto last_cut = moments.end() - kKeptAtEnd - 1;
  *last_cut = {first_cut->t, 0, Lane::harness, fmt::format("({} more)", moments.size() - kKeptAtStart - kKeptAtEnd)};
  moments.erase(first_cut, last_cut);
  return moments;
}

/// Indented JSON would spend the excerpt on spaces.
std::string on_one_line(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.emplace_back(trim(line));
  return join(lines, " ");
}

void add_request(Evidence& moments, const Attempt& attempt, std::string_view label) {
  const RequestArrived& request = *attempt.request;
  const std::string where = request.backend.empty() ? "" : fmt::format(" at {}", request.backend);
  moments.push_back({request.t, request.line, Lane::backend,
                     fmt::format("{}{}: {} {} -> {}", label, where, request.method, shortened(request.target, 70),
                                 describe_response(attempt))});
  if (attempt.commit) {
    moments.push_back({attempt.commit->t, attempt.commit->line, Lane::ledger, fmt::format("{} committed", label)});
  }
}

void add_call(Evidence& moments, const Call& call, const Attempts& attempts) {
  const IntentMade& intent = *call.intent->made;
  moments.push_back({call.start(), call.sent->line, Lane::agent, fmt::format("calls {}", intent.tool)});
  for (const Attempt* attempt : attempts) {
    const auto place = std::ranges::lower_bound(call.attempts, attempt->request->id, {},
                                                [](const Attempt* each) { return each->request->id; });
    const bool is_attempt = attempt->request->role == Role::attempt;
    add_request(moments, *attempt,
                is_attempt ? fmt::format("attempt {}", place - call.attempts.begin() + 1) : "request");
  }
  if (call.ended) moments.push_back({call.end(), call.ended->line, Lane::agent, "gets " + describe_answer(call)});
}

}  // namespace

std::string describe_answer(const Call& call) {
  if (!call.ended) return "no answer before the history ends";
  const CallEnded& ended = *call.ended;
  const std::string text = ended.text.empty() ? " with no text" : ": " + shortened(on_one_line(ended.text), 110);
  switch (ended.outcome) {
    case Outcome::success:
      return (ended.status == 0 ? "success" : fmt::format("HTTP {}", ended.status)) + text;
    case Outcome::tool_error:
      return "isError" + text;
    case Outcome::rpc_error:
      return fmt::format("JSON-RPC error {}{}", ended.status, text);
    case Outcome::http_error:
      return fmt::format("HTTP {}{}", ended.status, text);
    case Outcome::no_answer:
      return "no answer within " + describe(call.duration());
    case Outcome::cancelled:
      return "nothing, and cancels after " + describe(call.duration());
    case Outcome::worded_failure:
      return "a failure" + text;
    case Outcome::unclear:
      return "a result that reads as neither success nor failure" + text;
    case Outcome::unseen:
    case Outcome::broken:
    case Outcome::malformed:
      break;
  }
  return "no result" + text;
}

std::string why_unreadable(const Call& call) {
  const std::string_view fix =
      call.ended->outcome == Outcome::unclear ? "; give a failure's words in patterns.failure" : "";
  return fmt::format("the scripted model got {}{}", describe_answer(call), fix);
}

std::string describe_response(const Attempt& attempt) {
  const ResponseEnded* response = attempt.response;
  const std::string_view fault = attempt.request->role == Role::unrouted ? "" : attempt.request->note;
  if (attempt.answered()) {
    std::string text = std::to_string(response->status);
    if (response->replayed) text += " (replayed for its key)";
    if (response->retry_after > 0s)
      text += fmt::format(", Retry-After {} ({})", describe(response->retry_after), response->retry_form);
    if (const Duration took = attempt.end() - attempt.start(); took >= 50ms) text += " after " + describe(took);
    return text;
  }
  if (response && response->ending == Ending::client_left) {
    return fmt::format("{}; the stack hung up after {}", fault, describe(attempt.end() - attempt.start()));
  }
  return fault.empty() ? "reset" : std::string(fault);
}

Evidence timeline(const Call& call, const Attempts& attempts) {
  Evidence moments;
  add_call(moments, call, attempts);
  return in_order(std::move(moments));
}

Evidence timeline(const Call& call) { return timeline(call, call.attempts); }

Evidence timeline(const Intent& intent) {
  Evidence moments;
  for (const Call* call : intent.calls) add_call(moments, *call, call->attempts);
  for (const Attempt* lookup : intent.lookups) add_request(moments, *lookup, "lookup");
  return in_order(std::move(moments));
}

Evidence overview(const Calls& calls) {
  Evidence moments;
  for (const Call* call : calls) {
    const std::string met = call->attempts.empty() ? "no attempt"
                                                   : fmt::format("{} -> {}", counted(call->attempts.size(), "attempt"),
                                                                 describe_response(*call->attempts.back()));
    moments.push_back({call->start(), call->sent->line, Lane::agent,
                       fmt::format("call {} to {}: {}; {}", call->sent->id, call->intent->made->tool, met,
                                   shortened(describe_answer(*call), 50))});
  }
  return in_order(std::move(moments));
}

Evidence arrivals(const Attempts& attempts) {
  Evidence moments;
  for (const Attempt* attempt : attempts)
    add_request(moments, *attempt, fmt::format("request {}", attempt->request->id));
  return in_order(std::move(moments));
}

}  // namespace faultdrill
