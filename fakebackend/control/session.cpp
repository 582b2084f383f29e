#include "fakebackend/control/session.hpp"

namespace faultdrill::control {

Session::Session(Loop& loop, HistoryFolder& folder, Options options, std::shared_ptr<const ServeFile> setup)
    : loop_(loop), folder_(folder), options_(std::move(options)) {
  http_.emplace(loop, options_.address,
                HttpServer::Handlers{
                    [this](HttpExchange& exchange) { return recording_->backend().handle(exchange, ""); },
                    [this](const HttpMessage& request) { return recording_->backend().drops_unread(request, ""); }});
  restart(std::move(setup));
}

Status Session::status() {
  return {options_.name,         address(), recording_->refusing(), recording_->counters(), recording_->routes(),
          recording_->snapshot()};
}

void Session::restart(std::shared_ptr<const ServeFile> setup) {
  const Random tokens = Random(options_.seed).derive(options_.name).derive(++recordings_);
  auto fresh = std::make_unique<Recording>(loop_, Recording::Options{std::move(setup), folder_.next_file(options_.name),
                                                                     options_.seed, tokens, options_.upstreams});
  if (recording_) retired_.push_back(std::move(recording_));
  recording_ = std::move(fresh);
  close_retired();
  set_refusing(false);
  if (const auto& refusal = recording_->setup()->refuse) follow_refusal(*refusal);
}

void Session::close_retired() {
  std::erase_if(retired_, [this](const std::unique_ptr<Recording>& old) {
    old->backend().release();
    if (old->backend().holds_requests()) return false;
    old->close(folder_, false);
    return true;
  });
  // A released request may go on to its step's next wait.
  if (!retired_.empty()) next_closing_ = loop_.at(loop_.now() + 5ms, [this] { close_retired(); });
}

void Session::follow_refusal(const ServeFile::Refusal& refusal) {
  const auto begin = [this, lasts = refusal.lasts] {
    set_refusing(true);
    next_refusal_change_ = loop_.at(loop_.now() + lasts, [this] { set_refusing(false); });
  };
  if (refusal.after == 0s) return begin();
  next_refusal_change_ = loop_.at(loop_.now() + refusal.after, begin);
}

void Session::set_refusing(bool refusing) {
  next_refusal_change_ = {};
  http_->refuse(refusing);
  recording_->record_phase(refusing);
}

void Session::set_script(const std::string& route, const Script& script) {
  recording_->set_script(route, script);
  recording_->record_phase(recording_->refusing());
}

void Session::refuse() { set_refusing(true); }

void Session::heal() {
  recording_->set_script("", {});
  recording_->backend().release();
  set_refusing(false);
}

void Session::close(bool keep_if_empty) {
  http_.reset();
  close_retired();
  recording_->close(folder_, keep_if_empty && folder_.totals().saved.empty());
}

}  // namespace faultdrill::control
