#include "gateway/stages/send.hpp"

#include <map>

#include "common/net/http_client.hpp"

namespace faultdrill::gateway {
namespace {

class Send {
 public:
  Send(Loop& loop, const std::vector<Upstream>& backends) : first_(backends.front().name) {
    for (const auto& [name, address] : backends) clients_.try_emplace(name, loop, address);
  }

  Task<Result> run(Job& job, const Next& /*next*/) {
    // Set first, because a timeout cancels the rest of this function.
    const bool already = std::exchange(job.maybe_committed, job.tool.effect != Effect::read);
    HttpClient& client = clients_.at(job.backend.empty() ? first_ : job.backend);
    HttpResult sent = co_await client.send(job.request);
    const bool refused = sent.failure == HttpResult::Failure::refused;
    if (refused || (sent.complete() && sent.response.status / 100 == 4)) job.maybe_committed = already;
    if (!sent.complete()) co_return Result{refused ? Result::Kind::refused : Result::Kind::reset};
    co_return Result{.response = std::move(sent.response)};
  }

 private:
  std::string first_;
  std::map<std::string, HttpClient> clients_;
};

}  // namespace

Next send_to(const Context& context, const std::vector<Upstream>& backends) {
  return wrap<Send>(nullptr, context.loop, backends);
}

}  // namespace faultdrill::gateway
