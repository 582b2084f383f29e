#include "gateway/stages/breaker.hpp"

#include <map>

#include "common/base/on_exit.hpp"
#include "gateway/stages/circuit.hpp"

namespace faultdrill::gateway {

constexpr auto names_of(BreakerOptions::Counts /*tag*/) { return name_list("attempts", "calls"); }
constexpr auto names_of(BreakerOptions::Scope /*tag*/) { return name_list("backend", "tool"); }

namespace {

/// By backend and tool.
using Circuits = std::map<std::pair<std::string, std::string>, Circuit>;

class Breaker {
 public:
  Breaker(const Context& context, BreakerOptions options)
      : loop_(context.loop), options_(std::move(options)), circuits_(context.keep<Circuits>()) {
    for (auto& [name, circuit] : *circuits_) circuit.follow(options_);
  }

  Task<Result> run(Job& job, const Next& next) {
    const std::pair name(job.backend, options_.scope == BreakerOptions::Scope::tool ? job.tool.name : "");
    Circuit& circuit = circuits_->try_emplace(name, options_).first->second;
    const auto ticket = circuit.admit(loop_.now());
    if (!ticket) co_return Result{.kind = Result::Kind::circuit_open, .wait = circuit.open_until() - loop_.now()};
    std::optional<Result> result;
    const OnExit report([&, start = loop_.now(), deadline = job.deadline] {
      // A call that its deadline cut off has timed out. One that its caller left says nothing.
      if (!result && loop_.now() >= deadline)
        result = Result{options_.counts_deadline ? Result::Kind::timeout : Result::Kind::response};
      if (!result || result->rejected()) return circuit.give_back(*ticket);
      circuit.record(*ticket, sample_of(*result, start));
    });
    result = co_await next(job);
    co_return *result;
  }

 private:
  [[nodiscard]] Circuit::Sample sample_of(const Result& result, Time start) const {
    const Time now = loop_.now();
    const auto stated = options_.accept_retry_after
                            ? result.retry_after({RetryAfterForm::seconds, RetryAfterForm::date}, loop_.wall_now())
                            : std::nullopt;
    return {now, result.is_one_of(options_.trips_on), options_.slow_call && now - start > *options_.slow_call,
            stated.value_or(options_.open_for)};
  }

  Loop& loop_;
  BreakerOptions options_;
  std::shared_ptr<Circuits> circuits_;
};

}  // namespace

const FieldTable kBreakerFields{
    "breaker",
    {
        {"opens_after", kScalar,
         "Failures in a row that open it, or failures within window if that is given. Default: 5."},
        {"ratio", kScalar, "In place of opens_after: the share of failures in the window."},
        {"min_calls", kScalar, "Calls in the window before a ratio applies. Default: 10."},
        {"window", kScalar, "How long a call is counted. Default with a ratio: 10s."},
        {"open_for", kScalar, "How long it stays open. Default: 30s."},
        {"probes", kScalar, "Calls open at one time while it is half open; 0 for no half-open state. Default: 1."},
        {"closes_after", kScalar, "Successful probes that close it. Default: 1."},
        {"slow_call", kScalar, "A call that takes longer counts as a failure."},
        {"slow_ratio", kScalar, "Counts slow calls apart from failures, and opens at this share of them."},
        {"trips_on", kScalar | kList,
         "Statuses, reset or timeout that count as failures. Default: [5xx, reset, timeout]."},
        {"accept_retry_after", kScalar, "true: stay open for the Retry-After of the response that opened it."},
        {"counts", kScalar, "attempts (default: inside the retries) or calls (outside them)."},
        {"scope", kScalar, "One circuit for each backend (default) or for each tool."},
    }};

BreakerOptions read_breaker(const Node& node) {
  const Fields fields(node, kBreakerFields);
  BreakerOptions options{.ratio = fields.get("ratio", read_ratio)};
  if (options.ratio) options.window = 10s;
  fields.read("opens_after", options.opens_after, read_count);
  fields.read("min_calls", options.min_calls, read_count);
  fields.read("window", options.window, read_positive_duration);
  fields.read("open_for", options.open_for, read_positive_duration);
  fields.read("probes", options.probes, [](const Node& probes) { return read_integer(probes, 0, 1'000'000); });
  fields.read("closes_after", options.closes_after, read_count);
  fields.read("slow_call", options.slow_call, read_positive_duration);
  fields.read("slow_ratio", options.slow_ratio, read_ratio);
  fields.read("trips_on", options.trips_on, read_failure_kinds);
  fields.read("accept_retry_after", options.accept_retry_after, read_flag);
  fields.read("counts", options.counts, read_enum<BreakerOptions::Counts>);
  fields.read("scope", options.scope, read_enum<BreakerOptions::Scope>);
  if (options.ratio && fields.find("opens_after"))
    node.fail("a breaker opens by opens_after or by ratio", "keep one of them");
  if (options.slow_ratio && !(options.ratio && options.slow_call))
    node.fail("slow_ratio goes with ratio and slow_call");
  return options;
}

Stage make_breaker(const Context& context, const BreakerOptions& options) {
  return std::bind_front(&Breaker::run, std::make_shared<Breaker>(context, options));
}

Next with_breaker(Next next, const Context& context, const BreakerOptions& options) {
  return wrap<Breaker>(std::move(next), context, options);
}

}  // namespace faultdrill::gateway
