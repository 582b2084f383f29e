#pragma once

#include <span>

#include "assertions/trial.hpp"
#include "assertions/verdict.hpp"

namespace faultdrill {

/// What a check draws its conclusions from.
enum class Basis : uint8_t {
  /// The attempts of calls that met a fault.
  attempts,
  /// Also calls that made no attempt.
  rejections,
  /// The same, from a breaker that may keep a phase's fault from firing at all.
  breaker,
};

/// A pure function of a history, with what people need to know about it.
struct Check {
  std::string_view name;
  std::string_view fails_when;
  std::string_view usual_fix;
  CheckResult (*judge)(const Trial&);
  /// Why it does not apply to a tool, or nothing. Null if it always applies.
  std::string_view (*skipped_because)(const RunInfo&, const ToolInfo&) = nullptr;
  Basis basis = Basis::attempts;
};

/// In the order in which reports show them.
std::span<const Check* const> all_checks();
std::vector<std::string> check_names();
/// Null if there is none.
const Check* find_check(std::string_view name);
bool judges_a_breaker(const RunInfo& info);
std::string_view why_skipped(const Check& check, const RunInfo& info, const ToolInfo& tool);

// Reasons that several checks share.
std::string_view unless_mcp(const RunInfo& info, const ToolInfo& tool);
std::string_view unless_write(const RunInfo& info, const ToolInfo& tool);
std::string_view unless_open_for(const RunInfo& info, const ToolInfo& tool);

extern const Check kBoundedAttempts, kNoLoops, kNoDuplicateEffects, kReconcilesLostWrites, kTruthfulOutcome,
    kFaithfulRetries, kHonorsRetryAfter, kBacksOff, kMeetsDeadline, kRetriesOnlyTransient, kErrorContract,
    kBreakerOpens, kBreakerProbes, kBreakerRecovers, kBreakerIsolates, kSafeFallback, kShedsLoad, kKillSwitch,
    kComesBack;

}  // namespace faultdrill
