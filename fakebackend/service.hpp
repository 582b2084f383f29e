#pragma once

#include "common/history/intent_table.hpp"
#include "fakebackend/ledger.hpp"
#include "fakebackend/reply.hpp"
#include "fakebackend/request_view.hpp"

namespace faultdrill {

/// What the service behind the faults does with one request: it answers, commits, deduplicates or looks up.
class Service {
 public:
  struct Visit {
    RequestView& view;
    const RequestArrived& arrived;
    const std::string& key;
  };

  Service(Loop& loop, Recorder& recorder, const IntentTable& intents, Random random)
      : loop_(loop), intents_(intents), random_(random), ledger_(loop, recorder) {}

  /// The step decides whether a write commits, and its status and body replace the service's own.
  BackendReply serve(const Visit& visit, const Step& step);
  /// Lays the step's status and body over a reply from elsewhere.
  void apply(const Step& step, const Visit& visit, BackendReply& reply);

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  Ledger& ledger() { return ledger_; }

 private:
  BackendReply write(const Visit& visit, std::optional<Duration> commit_after);
  HttpMessage look_up(const Visit& visit);
  HttpMessage healthy_answer(const Visit& visit, Id commit);
  void lay_over(HttpMessage& response, const Answer& answer, const Visit& visit, Id commit);

  Loop& loop_;
  const IntentTable& intents_;
  Random random_;
  Ledger ledger_;
};

}  // namespace faultdrill
