#include "fakebackend/faults/delivery.hpp"

#include "fakebackend/faults/drip.hpp"

namespace faultdrill {
namespace {

constexpr std::string_view kGarbage = "\x01\xff garbage\r\n\r\n";
/// Lets the client read what was sent before it learns of the reset.
constexpr Duration kPauseBeforeReset = 20ms;

}  // namespace

Delivery::Delivery(const Context& context, HttpExchange& exchange, Id request, bool replayed)
    : context_(context), exchange_(exchange), ended_{.request = request, .replayed = replayed} {}

Delivery::~Delivery() {
  ended_.ending = ending_.value_or(exchange_.client_left() ? Ending::client_left : Ending::reset);
  if (head_sent_) ended_.since_head = context_.loop.now() - *head_sent_;
  context_.recorder.record(ended_);
}

void Delivery::send(const HttpMessage& response) {
  exchange_.respond(response);
  ended_.status = response.status;
  ending_ = Ending::answered;
}

Task<> Delivery::send(HttpMessage response, const Step& step, Duration delay) {
  Loop& loop = context_.loop;
  if (delay > 0s) co_await context_.release.wait(loop.now() + delay);
  if (step.drop && (step.at == DropAt::response || step.at == DropAt::request)) co_return co_await drop(*step.drop, 0);

  // A response with no body meets a body's faults in its headers.
  const bool has_body = !exchange_.body_for(response).empty();
  const bool cuts_head = step.drop && (step.at == DropAt::headers || !has_body);
  const Duration head_time = has_body ? step.slow_headers : step.slow_headers + step.slow_body;
  if (has_body && step.slow_body > 0s) pad_body(response, step.slow_body);
  const Duration stated_wait = step.retry_after ? step.retry_after->add_to(response, loop.wall_now() + head_time) : 0s;

  std::string head = exchange_.head_for(response);
  if (head_time > 0s) pad_headers(head, head_time);
  head += cuts_head ? "X-Cut" : "\r\n";
  co_await drip(head, head_time);
  if (ending_) co_return;

  const std::string_view body = exchange_.body_for(response);
  size_t missing = 0;
  if (!cuts_head) {
    head_sent_ = loop.now();
    ended_.status = response.status;
    ended_.retry_after = stated_wait;
    if (step.retry_after && stated_wait > 0s) ended_.retry_form = name_of(step.retry_after->form);
    if (step.drop) missing = body.size() - body.size() / 2;
    if (has_body) co_await drip(body.substr(0, body.size() - missing), step.slow_body);
    if (ending_) co_return;
  }
  if (step.drop == Drop::reset) co_await sleep_for(loop, kPauseBeforeReset);
  if (step.drop) co_return co_await drop(*step.drop, missing);
  ending_ = Ending::answered;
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
