#include "assertions/damaged_result.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "common/history/markers.hpp"

namespace faultdrill {
namespace {

/// Nothing if the history does not hold the result as it was.
std::string whole_text(const Call& call) {
  std::string text(call.ended->text);
  if (text.ends_with("...") || contains(text, "[redacted]")) return "";
  replace_all(text, call.intent->made->token, "token");
  return text;
}

bool is_cut(const Attempt* attempt) { return attempt->has_success_status() && !attempt->answered(); }

/// Whether it begins as the healthy JSON does, and is no JSON itself. A remark may follow a whole value.
bool breaks_json(std::string_view text, std::string_view healthy) {
  if (text.substr(0, 2) != healthy.substr(0, 2) || !parse_json(healthy).is_structured()) return false;
  const bool is_whole = !parse_json(text.substr(0, text.rfind(healthy.back()) + 1)).is_discarded();
  return !is_whole;
}

/// Whether it is the healthy text with one stretch of it twice in a row.
bool repeats_a_stretch(std::string_view text, std::string_view healthy) {
  constexpr size_t kShortestStretch = 3;
  if (text.size() < healthy.size() + kShortestStretch) return false;
  const size_t extra = text.size() - healthy.size();
  const auto same = static_cast<size_t>(std::ranges::mismatch(healthy, text).in1 - healthy.begin());
  return same >= extra && text.substr(same) == healthy.substr(same - extra);
}

}  // namespace

DamagedResults::DamagedResults(const Trial& trial) {
  for (const Call* call : trial.calls()) {
    if (!call->intent->is_guard() || !call->worked() || call->ended->shape == 0) continue;
    if (healthy_calls_++ == 0) healthy_text_ = whole_text(*call);
    healthy_shapes_.insert(call->ended->shape);
  }
}

bool DamagedResults::rests_on_cut_stream(const Call& call) const {
  const auto lost_events = [](const Attempt* attempt) { return attempt->response && attempt->response->cut_stream; };
  const Markers markers(call.ended->markers);
  const bool is_whole = healthy_shapes_.contains(call.ended->shape) || (!markers.ends.empty() && markers.paired());
  return !is_whole && std::ranges::any_of(call.attempts, lost_events) && !call.has_successful_attempt() &&
         std::ranges::none_of(call.intent->lookups, &Attempt::succeeded);
}

std::string_view DamagedResults::damage(const Call& call) const {
  if (std::ranges::none_of(call.attempts, is_cut)) return "";
  const bool never_varies = healthy_calls_ > 1 && healthy_shapes_.size() == 1;
  if (never_varies && rests_on_cut_stream(call)) return "success with a stream that was cut short";
  const std::string text = whole_text(call);
  if (text.empty() || healthy_text_.empty()) return "";
  if (!breaks_json(text, healthy_text_) && !repeats_a_stretch(text, healthy_text_)) return "";
  return call.has_successful_attempt() ? "success with a body spliced from several responses"
                                       : "success with a cut body";
}

}  // namespace faultdrill
