#include "fakebackend/faults/delivery.hpp"

#include "fakebackend/faults/drip.hpp"

namespace faultdrill {
namespace {

constexpr std::string_view kGarbage = "\x01\xff garbage\r\n\r\n";
/// Lets the client read what was sent before it learns of the reset.
constexpr Duration kPauseBeforeReset = 20ms;

}  // namespace

Delivery::Delivery(const Context& context, HttpExchange& exchange, Id request)
    : context_(context), exchange_(exchange), ended_{.request = request} {}

Delivery::~Delivery() {
  // A client may leave a stream once it has what it needs.
  if (!ending_ && is_streaming_ && !ended_.cut_stream && exchange_.client_left()) ending_ = Ending::answered;
  ended_.ending = ending_.value_or(exchange_.client_left() ? Ending::client_left : Ending::reset);
  if (head_sent_) ended_.since_head = context_.loop.now() - *head_sent_;
  context_.recorder.record(ended_);
}

void Delivery::send(const BackendReply& reply) {
  exchange_.respond(reply.response);
  ended_.status = reply.response.status;
  ended_.replayed = reply.replayed;
  ending_ = Ending::answered;
}

Task<> Delivery::send(BackendReply reply, const Step& step, Duration delay) {
  Loop& loop = context_.loop;
  HttpMessage& response = reply.response;
  ended_.replayed = reply.replayed;
  if (delay > 0s) co_await context_.release.wait(loop.now() + delay);
  if (step.drop && (step.at == DropAt::response || step.at == DropAt::request)) co_return co_await drop(*step.drop, 0);

  prepare_stream(reply);
  // A response with no body meets a body's faults in its headers.
  const bool has_body = reply.feed || !exchange_.body_for(response).empty();
  const bool cuts_head = step.drop && (step.at == DropAt::headers || !has_body);
  const Duration head_time = has_body ? step.slow_headers : step.slow_headers + step.slow_body + step.stall;
  if (has_body && !reply.feed && step.slow_body > 0s) pad_body(response, step.slow_body);
  const Duration stated_wait = step.retry_after ? step.retry_after->add_to(response, loop.wall_now() + head_time) : 0s;

  std::string head = exchange_.head_for(response);
  if (head_time > 0s) pad_headers(head, head_time);
  head += cuts_head ? "X-Cut" : "\r\n";
  co_await drip(head, head_time);
  if (ending_) co_return;

  const std::string_view body = exchange_.body_for(response);
  const size_t missing = cuts_head || reply.feed ? 0 : body.size() - body.size() / 2;
  if (!cuts_head) {
    head_sent_ = loop.now();
    ended_.status = response.status;
    ended_.retry_after = stated_wait;
    if (step.retry_after && stated_wait > 0s) ended_.retry_form = name_of(step.retry_after->form);
    if (reply.feed) {
      co_await send_stream(response, *reply.feed, step);
    } else if (has_body) {
      co_await send_body(body, step);
    }
    if (ending_) co_return;
  }
  if (step.drop == Drop::reset) co_await sleep_for(loop, kPauseBeforeReset);
  if (step.drop) co_return co_await drop(*step.drop, missing);
  ending_ = Ending::answered;
}

Task<> Delivery::send_body(std::string_view body, const Step& step) {
  const size_t cut = step.drop || step.stall > 0s ? body.size() / 2 : body.size();
  co_await drip(body.substr(0, cut), step.slow_body);
  if (ending_) co_return;
  if (step.stall > 0s) co_await context_.release.wait(context_.loop.now() + step.stall);
  if (!step.drop) exchange_.write(body.substr(cut));
}

Task<> Delivery::drip(std::string_view bytes, Duration duration) {
  const size_t pieces = duration == 0s ? 1 : std::max<size_t>(2, std::min(drip_ticks(duration), bytes.size()));
  const Time start = context_.loop.now();
  for (size_t piece = 0; piece < pieces; ++piece) {
    if (piece > 0) {
      const Time due = start + scaled(duration, static_cast<double>(piece) / static_cast<double>(pieces - 1));
      co_await context_.release.wait(due);
      if (context_.loop.now() < due) co_return reset();
    }
    const size_t from = bytes.size() * piece / pieces;
    exchange_.write(bytes.substr(from, bytes.size() * (piece + 1) / pieces - from));
  }
}

Task<> Delivery::drop(Drop how, size_t missing_bytes) {
  if (how == Drop::hang) co_await context_.release.wait();
  if (how == Drop::hang || how == Drop::reset) co_return reset();
  if (how == Drop::garbage)
    exchange_.write(missing_bytes == 0 ? std::string(kGarbage) : std::string(missing_bytes, '\xff'));
  exchange_.close();
  ending_ = how == Drop::garbage ? Ending::garbage : Ending::closed;
}

void Delivery::reset() {
  exchange_.reset();
  ending_ = Ending::reset;
}

}  // namespace faultdrill
