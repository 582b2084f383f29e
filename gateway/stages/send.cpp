#include "gateway/stages/send.hpp"

#include <map>

#include "common/base/error.hpp"
#include "common/net/http_client.hpp"

namespace faultdrill::gateway {
namespace {

class Send {
 public:
  Send(const Context& context, const std::vector<Upstream>& backends)
      : first_(backends.front().name), on_trouble_(context.on_trouble) {
    for (const auto& [name, address, base_path] : backends)
      links_.try_emplace(name, HttpClient(context.loop, address), base_path);
  }

  Task<Result> run(Job& job, const Next& /*next*/) {
    // Set first, because a timeout cancels the rest of this function.
    const bool already = std::exchange(job.maybe_committed, job.tool.effect != Effect::read);
    HttpResult sent = co_await exchange(job);
    const bool refused = sent.failure == HttpResult::Failure::refused;
    if (refused || (sent.complete() && sent.response.status / 100 == 4)) job.maybe_committed = already;
    if (!sent.complete())
      co_return Result{.kind = refused ? Result::Kind::refused : Result::Kind::reset,
                       .cut_short = sent.response.status != 0};
    co_return Result{.response = std::move(sent.response)};
  }

 private:
  Task<HttpResult> exchange(const Job& job) {
    auto& [client, base_path] = links_.at(job.backend.empty() ? first_ : job.backend);
    HttpMessage request = job.request;
    request.target.insert(0, base_path);
    const HttpClient::BodyWatcher watcher = [&job](const HttpMessage& so_far) {
      if (job.on_progress) job.on_progress(so_far);
      return false;
    };
    try {
      co_return co_await client.send(std::move(request), watcher);
    } catch (const Error& error) {
      if (!on_trouble_) throw;
      on_trouble_(error.what());
    }
    co_return HttpResult{.failure = HttpResult::Failure::refused};
  }

  std::string first_;
  std::function<void(std::string_view)> on_trouble_;
  /// Each backend's client and base path.
  std::map<std::string, std::pair<HttpClient, std::string>> links_;
};

}  // namespace

Next send_to(const Context& context, const std::vector<Upstream>& backends) {
  return wrap<Send>(nullptr, context, backends);
}

}  // namespace faultdrill::gateway
