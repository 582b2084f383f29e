#include "driver/recordings/spans.hpp"

namespace faultdrill::recordings {
namespace {

constexpr size_t kMostSpans = 3 * kMostRecordedCalls;
/// How many calls on each side of a span's start may be its own.
constexpr int kNearby = 32;

using Span = Spans::Span;

bool overlap(const Span& one, const Span& other) { return one.start <= other.end && other.start <= one.end; }

bool may_be_one_call(const Span& one, const Span& other) {
  const bool same_arguments =
      one.arguments.flaw || other.arguments.flaw || one.arguments.digest == other.arguments.digest;
  if (one.call_id != 0 && other.call_id != 0) return one.call_id == other.call_id && same_arguments;
  return same_arguments && overlap(one, other);
}

uint64_t in_trace(const Span& span) { return key_of(span.name, span.trace); }
uint64_t request_key(const Span& span) { return key_of(span.name, span.request_id ^ span.session); }

}  // namespace

void Spans::add(Span span) {
  const ToolOptions* tool = calls_.find_tool(span.name);
  if (spans_.size() == kMostSpans)
    return calls_.leave_out(tool ? Omission::past_the_limit : Omission::unknown_tool, span.name, span.scope.place);
  // The agent may know the tool under a namespace.
  span.name = tool ? tool->info.name : shortened(span.name, 100);
  calls_.spool(span.arguments);
  spans_.push_back(std::move(span));
}

Spans::Call* Spans::find_call(const Span& span) {
  for (const uint64_t id : {span.id, span.parent}) {
    const auto found = id == 0 ? by_span_.end() : by_span_.find(id);
    if (found != by_span_.end() && found->second->span->name == span.name) return found->second;
  }
  if (Call* call = find_in_trace(span)) return call;
  // A server that was given no trace context begins a trace of its own.
  if (span.layer != Layer::server || span.request_id == 0) return nullptr;
  auto [client, end] = by_request_.equal_range(request_key(span));
  for (int tried = 0; client != end && tried < kNearby; ++client, ++tried) {
    Call* call = client->second;
    if (call->innermost < span.layer && (span.session != 0 || may_be_one_call(*call->span, span))) return call;
  }
  return nullptr;
}

// Spans of HTTP may stand between a call's own, so its parent is not always one of them.
Spans::Call* Spans::find_in_trace(const Span& span) {
  const uint64_t key = in_trace(span);
  auto next = by_start_.upper_bound({key, span.start});
  for (int step = 0; step < kNearby && next != by_start_.begin() && std::prev(next)->first.first == key; ++step) --next;
  for (int step = 0; step < 2 * kNearby && next != by_start_.end() && next->first.first == key; ++step, ++next) {
    if (next->second->innermost < span.layer && may_be_one_call(*next->second->span, span)) return next->second;
  }
  return nullptr;
}

void Spans::finish() {
  std::vector<Span*> in_order;
  for (Span& span : spans_) in_order.push_back(&span);
  std::ranges::stable_sort(in_order, {}, [](const Span* span) { return std::pair(span->layer, span->start); });
  for (Span* span : in_order) {
    Call* call = find_call(*span);
    if (call) {
      calls_.count_repeat();
      call->innermost = std::max(call->innermost, span->layer);
      if (call->span->arguments.flaw && span->arguments.flaw != Omission::arguments_not_recorded)
        call->span->arguments = span->arguments;
      if (call->span->scope.conversation == 0) call->span->scope.conversation = span->scope.conversation;
    } else {
      call = &merged_.emplace_back(Call{span, span->layer});
      by_start_.emplace(std::pair(in_trace(*span), span->start), call);
    }
    by_span_.emplace(span->id, call);
    if (span->layer == Layer::client) by_request_.emplace(request_key(*span), call);
  }
  std::ranges::stable_sort(merged_, {}, [](const Call& call) { return call.span->start; });
  for (const Call& call : merged_) {
    Span& span = *call.span;
    if (span.scope.conversation == 0) span.scope.conversation = span.trace;
    calls_.add(span.name, span.arguments, span.scope);
  }
}

}  // namespace faultdrill::recordings
