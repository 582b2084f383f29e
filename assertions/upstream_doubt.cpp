#include "assertions/upstream_doubt.hpp"

#include "assertions/checks.hpp"

namespace faultdrill {

std::string upstream_doubt(const History& history, std::string_view check, std::string_view tool, Verdict verdict) {
  const bool counts_commits = check == kNoDuplicateEffects.name;
  // The ledger holds only sure commits, so two of them stand.
  if (verdict == Verdict::skipped || (counts_commits && verdict == Verdict::fail)) return "";
  for (const UpstreamDoubted& doubted : history.all<UpstreamDoubted>()) {
    const bool is_this_tool = history.all<RequestArrived>()[doubted.request - 1].tool == tool;
    if (!doubted.unclear_repeat || (counts_commits && is_this_tool)) return std::string(doubted.problem);
  }
  return "";
}

}  // namespace faultdrill
