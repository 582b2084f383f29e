#include "fakebackend/control/call_marks.hpp"

#include <fmt/format.h>

#include "common/history/markers.hpp"
#include "fakebackend/control/rejection.hpp"

namespace faultdrill::control {
namespace {

constexpr size_t kTextExcerpt = 400;

Outcome outcome_of(const CallEnd& end) {
  if (end.outcome == Told::success || end.outcome == Told::fallback) return Outcome::success;
  if (end.outcome == Told::cancelled) return Outcome::cancelled;
  return end.status == 0 ? Outcome::tool_error : Outcome::http_error;
}

}  // namespace

const FieldTable kCallStartFields{
    "the start of a call",
    {
        {"route", kScalar, "The name of the route that it will use. Default: the only one."},
        {"guard", kScalar, "true spares it every fault, to show what is normal for the route."},
        {"alone", kScalar, "true if it cannot carry its token, and nothing else uses the route until it ends."},
    }};

const FieldTable kCallEndFields{
    "the end of a call",
    {
        {"outcome", kScalar, "What the caller was told: success, fallback, failure, unknown or cancelled."},
        {"status", kScalar, "The HTTP status that the caller got, if any."},
        {"text", kScalar, "A message, for the evidence."},
        {"body", kScalar, "The whole body that the caller got, so that a cut or spliced one is seen."},
    }};

CallStart read_call_start(const Node& node) {
  const Fields fields(node, kCallStartFields);
  return {fields.get("route", read_text).value_or(""), fields.get("guard", read_flag).value_or(false),
          fields.get("alone", read_flag).value_or(false)};
}

CallEnd read_call_end(const Node& node) {
  const Fields fields(node, kCallEndFields);
  return {read_enum<Told>(fields.require("outcome")), fields.get("status", read_status).value_or(0),
          fields.get("text", read_text).value_or(""), find_markers(fields.get("body", read_text).value_or(""))};
}

Id CallMarks::begin(const CallStart& start) {
  const Id id = intents_.add(start.route, false);
  const std::string& token = intents_[id].tokens.word;
  recorder_.record(IntentMade{
      .id = id, .tool = start.route, .token = token, .purpose = start.guard ? Purpose::guard : Purpose::traffic});
  recorder_.record(CallSent{.id = id, .intent = id});
  // Unmarked traffic may share the route, so a request with no token is this call's only on the client's word.
  if (start.alone) intents_.call_began(id);
  ++begun_;
  open_.emplace(token, id);
  return id;
}

size_t CallMarks::end(const std::string& token, const CallEnd& end, bool backend_refuses) {
  const auto call = open_.find(token);
  if (call == open_.end())
    throw Rejection(404, "no open call has this token: it has ended, or it belongs to another history");
  const Id id = call->second;
  // It would be judged a lie, and more likely the token was left out.
  if (end.outcome == Told::success && intents_[id].attempts == 0 && !backend_refuses) {
    throw Rejection(409, fmt::format("no request on \"{}\" carried this call's token, so it stays open; send the "
                                     "token, or end a cached answer as fallback",
                                     intents_[id].tool));
  }
  open_.erase(call);
  // As after a success, it claims no more requests: the next call may begin at once.
  intents_.call_ended(id, loop_.now(), true);
  const std::string text = secrets_.excerpt(end.text, kTextExcerpt);
  recorder_.record(CallEnded{.call = id,
                             .outcome = outcome_of(end),
                             .status = end.status,
                             .unknown_outcome = end.outcome == Told::unknown,
                             .fallback = end.outcome == Told::fallback,
                             .markers = end.markers,
                             .text = text});
  return intents_[id].attempts;
}

}  // namespace faultdrill::control
