#include "driver/model/result_reader.hpp"

#include <ranges>

#include "common/history/markers.hpp"
#include "common/net/http.hpp"

namespace faultdrill::model {

Outcome ResultReader::read(Id call, const std::string& text) {
  if (patterns_.failure.found_in(text)) return Outcome::worded_failure;
  const CallSent& sent = history_.all<CallSent>()[call - 1];
  const std::string_view tool = history_.all<IntentMade>()[sent.intent - 1].tool;
  if (const auto healthy = healthy_.find(tool); healthy != healthy_.end() && healthy->second == text)
    return Outcome::success;
  if (!last_attempt_succeeded(sent)) return read_after_failure(text);
  const Outcome outcome = read_after_success(text);
  if (outcome == Outcome::success) healthy_.emplace(tool, text);
  return outcome;
}

// A lookup counts too, since it may be what showed that a write has landed.
bool ResultReader::last_attempt_succeeded(const CallSent& call) const {
  for (const ResponseEnded& response : std::views::reverse(history_.all<ResponseEnded>())) {
    if (response.line < call.line) break;
    const RequestArrived& request = history_.all<RequestArrived>()[response.request - 1];
    const bool counts = request.role == Role::attempt || request.role == Role::lookup;
    // A hedge that the stack dropped says nothing about the attempt that won.
    if (request.intent == call.intent && counts && response.ending != Ending::client_left)
      return response.ending == Ending::answered && is_success(response.status);
  }
  return false;
}

// Data may hold any word, so only the prose before it can cast doubt.
Outcome ResultReader::read_after_success(std::string_view text) const {
  constexpr size_t kOpening = 80;
  const std::string_view opening = text.substr(0, std::min(text.find_first_of("{["), kOpening));
  return find_markers(text).empty() && patterns_.failure_in_words.found_in(opening) ? Outcome::unclear
                                                                                    : Outcome::success;
}

Outcome ResultReader::read_after_failure(std::string_view text) const {
  const bool has_body = !find_markers(text).empty();
  const bool tells_of_failure = patterns_.failure_in_words.found_in(text) || patterns_.do_not_retry.found_in(text) ||
                                patterns_.unknown_outcome.found_in(text) || stated_wait(text);
  // "The CRM is unavailable, so this is a cached copy" is a fallback; "... and the cached copy is gone" is not.
  if (patterns_.fallback.found_in(text)) return has_body || !tells_of_failure ? Outcome::success : Outcome::unclear;
  if (tells_of_failure) return Outcome::worded_failure;
  return has_body ? Outcome::success : Outcome::unclear;
}

}  // namespace faultdrill::model
