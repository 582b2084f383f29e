#include "fakebackend/control/sessions.hpp"

#include <fmt/format.h>

#include "fakebackend/control/rejection.hpp"

namespace faultdrill::control {
namespace {

constexpr size_t kMostSessions = 256;
constexpr size_t kLongestName = 64;

// The name goes into a file name, a URL and a metric's label.
bool is_plain(std::string_view name) {
  return name.size() <= kLongestName && std::ranges::all_of(name, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
         });
}

}  // namespace

Sessions::Sessions(Loop& loop, const Options& options)
    : loop_(loop),
      setup_(std::make_shared<const ServeFile>(options.file)),
      address_(options.address),
      upstreams_(options.upstreams),
      seed_(options.seed),
      folder_(options.folder) {
  add(std::string(kDefaultSession), options.address.port);
  loop.watch_lag([this](Duration lag) {
    for (auto& [name, session] : sessions_) session.recording().record_lag(lag);
  });
}

Session& Sessions::operator[](std::string_view name) {
  const auto found = sessions_.find(name);
  if (found == sessions_.end())
    throw Rejection(404,
                    fmt::format("there is no session \"{}\"; POST /sessions opens one", shortened(name, kLongestName)));
  return found->second;
}

Session& Sessions::add(std::string name, uint16_t port) {
  if (!is_plain(name))
    throw Rejection(400, fmt::format("a session's name is up to {} letters, digits, - and _", kLongestName));
  if (sessions_.contains(name)) throw Rejection(409, fmt::format("the session \"{}\" is already open", name));
  if (sessions_.size() == kMostSessions)
    throw Rejection(409, fmt::format("the limit of {} open sessions is reached; delete one", kMostSessions));
  while (name.empty() || sessions_.contains(name)) name = fmt::format("s{}", ++unnamed_);
  return sessions_
      .try_emplace(name, loop_, folder_, Session::Options{name, {address_.host, port, address_.tls}, seed_, upstreams_},
                   setup_)
      .first->second;
}

void Sessions::remove(const std::string& name) {
  if (name == kDefaultSession) throw Rejection(409, "the default session cannot be deleted; POST /reset clears it");
  std::ignore = (*this)[name];
  sessions_.extract(name).mapped().close(false);
}

std::vector<Status> Sessions::statuses() {
  std::vector<Status> all;
  for (auto& [name, session] : sessions_) all.push_back(session.status());
  return all;
}

Totals Sessions::close() {
  // Last, since its history stays even when empty, if no other does.
  auto first = sessions_.extract(std::string(kDefaultSession));
  for (auto& [name, session] : sessions_) session.close(false);
  sessions_.clear();
  first.mapped().close(true);
  return folder_.totals();
}

}  // namespace faultdrill::control
