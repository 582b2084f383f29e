#include <fmt/format.h>

#include "fakebackend/faults/delivery.hpp"
#include "fakebackend/faults/drip.hpp"

namespace faultdrill {
namespace {

std::string framed(const HttpMessage& response, const std::string& bytes) {
  return response.framing == HttpMessage::Framing::chunks ? fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes) : bytes;
}

std::shared_ptr<Feed> feed_of(Loop& loop, const HttpMessage& response) {
  auto feed = std::make_shared<Feed>(loop);
  feed->events.assign(response.pieces.begin(), response.pieces.end());
  feed->state = Feed::State::whole;
  feed->interval = response.interval;
  feed->middle = response.pieces.size() / 2;
  return feed;
}

Task<> wait_for_events(Feed& feed, size_t count) {
  while (feed.state == Feed::State::open && feed.events.size() < count) co_await feed.changed.wait();
}

}  // namespace

void Delivery::prepare_stream(BackendReply& reply) {
  HttpMessage& response = reply.response;
  if (!reply.feed && !response.pieces.empty()) reply.feed = feed_of(context_.loop, response);
  if (exchange_.request().method == "HEAD" || !status_has_body(response.status)) reply.feed = nullptr;
  if (!reply.feed) return;
  remove_value(response.headers, "Content-Length");
  response.framing = exchange_.takes_chunks() ? HttpMessage::Framing::chunks : HttpMessage::Framing::as_given;
  if (!exchange_.takes_chunks()) exchange_.close();
}

Task<> Delivery::send_stream(const HttpMessage& response, Feed& feed, const Step& step) {
  is_streaming_ = true;
  if (step.drop || step.stall > 0s) {
    // The last event is never among these, or the fault would take nothing away.
    co_await send_events(response, feed, step, step.after.value_or(feed.middle), 1);
    if (ending_) co_return;
    ended_.cut_stream = true;
    if (step.stall > 0s) co_await context_.release.wait(context_.loop.now() + step.stall);
    if (step.drop) co_return;
    ended_.cut_stream = false;
  }
  co_await send_events(response, feed, step, SIZE_MAX, 0);
  if (ending_) co_return;
  if (feed.state == Feed::State::broken) co_return reset();
  exchange_.write(framed(response, ""));
}

Task<> Delivery::send_events(const HttpMessage& response, Feed& feed, const Step& step, size_t most, size_t kept_back) {
  while (events_sent_ < most) {
    co_await wait_for_events(feed, kept_back + 1);
    if (feed.events.size() <= kept_back) co_return;
    if (events_sent_ > 0 && feed.interval > 0s) co_await sleep_for(context_.loop, feed.interval);
    std::string event = std::move(feed.events.front());
    feed.events.pop_front();
    // A stream's length is not known, so its first event takes the whole drip.
    const Duration duration = events_sent_++ == 0 ? step.slow_body : 0s;
    if (duration > 0s) pad_event(event, response, duration);
    const std::string bytes = framed(response, event);
    ended_.cut_stream = duration > 0s;
    co_await drip(bytes, duration);
    if (ending_) co_return;
    ended_.cut_stream = false;
  }
}

}  // namespace faultdrill
