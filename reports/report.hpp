#pragma once

#include "assertions/judge.hpp"

namespace faultdrill {

/// One check's results over several histories.
struct CheckReport {
  struct Entry {
    const Judgement* run;
    const CheckResult* result;
  };

  std::string name;
  Verdict verdict{};
  /// The one that speaks for them all comes first.
  std::vector<Entry> entries;

  [[nodiscard]] const CheckResult& first() const { return *entries.front().result; }
};

/// One scenario's runs, one for each tool.
struct ScenarioReport {
  std::string name;
  Verdict verdict{};
  Duration elapsed{};
  Duration simulated{};
  std::vector<const Judgement*> runs;
  std::vector<CheckReport> checks;
};

/// Judgements grouped as every format shows them.
class Report {
 public:
  /// `error` is why the run could not begin, if so.
  Report(std::vector<Judgement> runs, uint64_t seed, Duration elapsed, std::string error = {});
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  /// Never `skipped`: a run in which nothing was judged is inconclusive.
  [[nodiscard]] Verdict verdict() const { return verdict_; }
  [[nodiscard]] uint64_t seed() const { return seed_; }
  [[nodiscard]] Duration elapsed() const { return elapsed_; }
  [[nodiscard]] const std::string& error() const { return error_; }
  /// Whether the stack, a command or an interrupt kept a scenario from running to its end.
  [[nodiscard]] bool was_stopped() const;

  [[nodiscard]] const std::vector<Judgement>& runs() const { return runs_; }
  [[nodiscard]] const std::vector<ScenarioReport>& scenarios() const { return scenarios_; }
  [[nodiscard]] const std::vector<CheckReport>& checks() const { return checks_; }

 private:
  std::vector<Judgement> runs_;
  uint64_t seed_;
  Duration elapsed_;
  std::string error_;
  Verdict verdict_{};
  std::vector<ScenarioReport> scenarios_;
  std::vector<CheckReport> checks_;
};

/// The shell line that runs that one check on that one tool again.
std::string rerun_command(const CheckReport::Entry& entry);

}  // namespace faultdrill
