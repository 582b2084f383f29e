#pragma once

#include "assertions/exploration.hpp"
#include "assertions/judge.hpp"

namespace faultdrill {

/// A verdict as reports show it: a failure that the stack file accepts has a rank of its own.
enum class Standing : uint8_t { skipped, pass, known, inconclusive, fail };
constexpr auto names_of(Standing /*tag*/) { return name_list("skipped", "pass", "known", "inconclusive", "fail"); }
Standing standing_of(Verdict verdict);
Standing standing_of(const CheckResult& result);
Standing standing_of(const Judgement& run);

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
  [[nodiscard]] Standing standing() const { return standing_of(first()); }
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
  Report(std::vector<Judgement> runs, uint64_t seed, Duration elapsed, std::string error = {},
         std::optional<Exploration> exploration = {});
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  /// Never `skipped`: a run in which nothing was judged is inconclusive.
  [[nodiscard]] Verdict verdict() const { return verdict_; }
  [[nodiscard]] uint64_t seed() const { return seed_; }
  [[nodiscard]] Duration elapsed() const { return elapsed_; }
  [[nodiscard]] const std::string& error() const { return error_; }
  /// Whether the stack, a command or an interrupt kept a scenario from running to its end.
  [[nodiscard]] bool was_stopped() const;
  /// Whether doubt is all that keeps it from passing: it ran to its end, and something was judged.
  [[nodiscard]] bool is_only_in_doubt() const;

  [[nodiscard]] const std::vector<Judgement>& runs() const { return runs_; }
  [[nodiscard]] const std::vector<ScenarioReport>& scenarios() const { return scenarios_; }
  [[nodiscard]] const std::vector<CheckReport>& checks() const { return checks_; }
  /// Only `explore` has one.
  [[nodiscard]] const std::optional<Exploration>& exploration() const { return exploration_; }
  /// The failing results alone: a group for each check, and then one for each known failure.
  [[nodiscard]] std::vector<CheckReport> failures() const;

 private:
  std::vector<Judgement> runs_;
  uint64_t seed_;
  Duration elapsed_;
  std::string error_;
  std::optional<Exploration> exploration_;
  Verdict verdict_{};
  std::vector<ScenarioReport> scenarios_;
  std::vector<CheckReport> checks_;
};

inline bool was_stopped(const Judgement& run) { return run.end == RunEnd::error || run.end == RunEnd::interrupted; }

/// The shell line that runs that one check on that one tool again.
std::string rerun_command(const CheckReport::Entry& entry);

}  // namespace faultdrill
