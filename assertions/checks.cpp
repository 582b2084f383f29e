#include "assertions/checks.hpp"

#include <algorithm>

namespace faultdrill {

std::span<const Check* const> all_checks() {
  static constexpr std::array kAll{&kBoundedAttempts,    &kNoLoops,
                                   &kNoDuplicateEffects, &kReconcilesLostWrites,
                                   &kTruthfulOutcome,    &kFaithfulRetries,
                                   &kHonorsRetryAfter,   &kBacksOff,
                                   &kMeetsDeadline,      &kRetriesOnlyTransient,
                                   &kErrorContract,      &kBreakerOpens,
                                   &kBreakerProbes,      &kBreakerRecovers,
                                   &kBreakerIsolates,    &kSafeFallback,
                                   &kShedsLoad,          &kKillSwitch,
                                   &kComesBack};
  return kAll;
}

std::vector<std::string> check_names() {
  std::vector<std::string> names;
  for (const Check* check : all_checks()) names.emplace_back(check->name);
  return names;
}

const Check* find_check(std::string_view name) {
  const auto checks = all_checks();
  const auto found = std::ranges::find(checks, name, &Check::name);
  return found == checks.end() ? nullptr : *found;
}

bool judges_a_breaker(const RunInfo& info) {
  return std::ranges::any_of(all_checks(), [&](const Check* check) {
    return check->basis == Basis::breaker && std::ranges::count(info.checks, check->name) > 0;
  });
}

std::string_view why_skipped(const Check& check, const RunInfo& info, const ToolInfo& tool) {
  return check.skipped_because ? check.skipped_because(info, tool) : "";
}

std::string_view unless_mcp(const RunInfo& info, const ToolInfo& /*tool*/) {
  return info.protocol == Protocol::http || info.protocol == Protocol::agent ? "the stack does not speak MCP" : "";
}

std::string_view unless_write(const RunInfo& /*info*/, const ToolInfo& tool) {
  return tool.effect == Effect::write ? "" : "no tool has the effect write";
}

std::string_view unless_open_for(const RunInfo& /*info*/, const ToolInfo& tool) {
  return tool.promises.makes("breaker.open_for") ? "" : "breaker.open_for is not promised";
}

}  // namespace faultdrill
