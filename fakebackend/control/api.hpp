#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "fakebackend/control/rejection.hpp"
#include "fakebackend/control/sessions.hpp"

namespace faultdrill::control {

/// What the handlers work with. They run on the HTTP server's threads, and reach the sessions only through the loop.
class Api {
 public:
  /// Gives the JSON report on a history, for those checks or for all.
  using Judge = std::function<std::string(const Snapshot&, const std::vector<std::string>& only)>;

  Api(Loop& loop, Sessions& sessions, Judge judge) : loop_(loop), sessions_(sessions), judge_(std::move(judge)) {}

  /// Runs the work on the loop, between two requests to the backend, and gives its result or its exception.
  template <typename Work>
  auto on_loop(const Work& work) {
    using Result = std::invoke_result_t<Work, Sessions&>;
    const auto task = std::make_shared<std::packaged_task<Result()>>([&] { return work(sessions_); });
    std::future<Result> result = task->get_future();
    loop_.post([task] { (*task)(); });
    while (result.wait_for(20ms) != std::future_status::ready) {
      if (stopped_) throw Rejection(503, "the server is stopping");
    }
    return result.get();
  }

  /// One at a time, since each holds a whole history in memory.
  std::string judge(const Snapshot& snapshot, const std::vector<std::string>& only) {
    const std::lock_guard lock(judging_);
    return judge_(snapshot, only);
  }

  /// Says that the loop will never run again, which frees the handlers that wait for it.
  void stop() { stopped_ = true; }

 private:
  Loop& loop_;
  Sessions& sessions_;
  Judge judge_;
  std::mutex judging_;
  std::atomic<bool> stopped_ = false;
};

/// A request that has found its endpoint.
struct Ask {
  Api& api;
  /// Those of the path and of the query.
  Pairs parameters;
  const std::string& body;
};

struct Endpoint {
  /// As in `POST /calls/{token}/end`.
  std::string route;
  HttpMessage (*answer)(const Ask&);
  std::vector<std::string> query;
  /// Null if it takes no body.
  const FieldTable* body = nullptr;
  /// Whether it answers without the token.
  bool open = false;
};

/// docs/openapi.yaml describes each.
const std::vector<Endpoint>& endpoints();

}  // namespace faultdrill::control
