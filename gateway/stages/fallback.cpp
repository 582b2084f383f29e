#include "gateway/stages/fallback.hpp"

#include <deque>
#include <nlohmann/json.hpp>
#include <unordered_map>

namespace faultdrill::gateway {
namespace {

bool may_fall_back(const Job& job, const Result& result) {
  return !result.succeeded() && !result.callers_fault() && !(job.maybe_committed && job.tool.effect == Effect::write);
}

struct Failover {
  std::string backend;

  Task<Result> run(Job& job, const Next& next) const {
    Result result = co_await next(job);
    if (!may_fall_back(job, result) || result.kind == Result::Kind::throttled) co_return result;
    job.backend = backend;
    co_return co_await next(job);
  }
};

class StandIn {
 public:
  explicit StandIn(FallbackOptions options) : options_(std::move(options)) {}

  Task<Result> run(Job& job, const Next& next) {
    Result result = co_await next(job);
    const bool is_kept = options_.stale && job.tool.effect == Effect::read;
    // Callers must not see one another's answers.
    const std::string name =
        job.request.target + "\n" + std::string(job.request.header("Authorization")) + "\n" + job.request.body;
    if (is_kept && result.succeeded()) keep(name, result.response);
    if (!may_fall_back(job, result) || job.maybe_committed || result.kind == Result::Kind::throttled) co_return result;
    if (const auto kept = answers_.find(name); is_kept && kept != answers_.end()) {
      co_return labelled(kept->second, "Stale answer from an earlier call: the service is unavailable.");
    }
    co_return options_.json
        ? labelled(json_response(200, *options_.json), "Fallback answer: the service is unavailable.")
        : result;
  }

 private:
  void keep(const std::string& name, const HttpMessage& response) {
    constexpr size_t kMostKept = 10'000;
    if (answers_.insert_or_assign(name, response).second) order_.push_back(name);
    for (; order_.size() > kMostKept; order_.pop_front()) answers_.erase(order_.front());
  }

  [[nodiscard]] Result labelled(HttpMessage response, const char* label) const {
    return {.response = std::move(response), .label = options_.label ? label : ""};
  }

  FallbackOptions options_;
  std::unordered_map<std::string, HttpMessage> answers_;
  std::deque<std::string> order_;
};

}  // namespace

const FieldTable kFallbackFields{
    "fallback",
    {
        {"backend", kScalar,
         "A second backend, for a call that is safe to repeat. It gets as many attempts as the first."},
        {"stale", kScalar, "true: answer a failed read with its last good answer."},
        {"json", kAnyShape, "A fixed answer."},
        {"label", kScalar, "false: do not tell the caller that an answer is stale or fixed."},
    }};

FallbackOptions read_fallback(const Node& node) {
  const Fields fields(node, kFallbackFields);
  FallbackOptions options;
  if (const Node* backend = fields.find("backend")) options.backend = *backend;
  fields.read("stale", options.stale, read_flag);
  fields.read("json", options.json, [](const Node& json) { return dump_json(json.to_json()); });
  fields.read("label", options.label, read_flag);
  return options;
}

Next with_failover(Next next, std::string backend) { return wrap<Failover>(std::move(next), std::move(backend)); }

Next with_stand_in(Next next, const FallbackOptions& options) { return wrap<StandIn>(std::move(next), options); }

}  // namespace faultdrill::gateway
