#pragma once

#include <string>
#include <vector>

#include "common/history/events.hpp"

namespace faultdrill {

/// In order of precedence.
enum class Verdict : uint8_t { skipped, pass, inconclusive, fail };
constexpr auto names_of(Verdict /*tag*/) { return name_list("skipped", "pass", "inconclusive", "fail"); }

inline Verdict worse(Verdict one, Verdict other) { return std::max(one, other); }

enum class Lane : uint8_t { agent, backend, ledger, harness };
constexpr auto names_of(Lane /*tag*/) { return name_list("agent", "backend", "ledger", "harness"); }

/// One line of proof.
struct Moment {
  Time t{};
  /// In the history file. 0 for a note that stands for lines left out.
  uint32_t line = 0;
  Lane lane{};
  std::string text;
};
using Evidence = std::vector<Moment>;

/// One way in which a check failed.
struct Finding {
  std::string phase;
  std::string expected;
  std::string observed;
  Evidence evidence;
  /// How often it was seen in that phase. The evidence is of the first time.
  size_t times = 1;
};

/// A call that could not be judged.
struct Doubt {
  /// Where it begins in the history file.
  uint32_t line = 0;
  std::string reason;
};

struct CheckResult {
  std::string name;
  std::string tool;
  Verdict verdict{};
  /// What was seen, or why nothing could be said.
  std::string summary;
  std::vector<Finding> findings;
  /// Of several passes of one check, the heaviest speaks for them all.
  double weight = 0;
  /// Why the stack file accepts a failure of this check on this tool, or empty.
  std::string known;
  /// How many things passed, and the calls in doubt, whatever the verdict.
  size_t passes = 0;
  std::vector<Doubt> doubts;
  /// It is inconclusive only because the machine was too busy to measure it.
  bool is_within_noise = false;

  /// A failure that is shown, but does not fail the run.
  [[nodiscard]] bool is_accepted() const { return verdict == Verdict::fail && !known.empty(); }
};

}  // namespace faultdrill
