#pragma once

#include <string>
#include <vector>

#include "common/base/names.hpp"
#include "common/base/time.hpp"

// What a search of fault sequences covered and found, for reports.
namespace faultdrill {

/// The sequences of one length for one tool. Those that are not tried, merged or left begin with faults after which
/// the stack made no other attempt, or with a sequence that was itself not tried.
struct DepthCoverage {
  /// What plain enumeration would try.
  double possible = 0;
  size_t tried = 0;
  /// Not tried, but the same last fault was, after a beginning that the stack treated alike.
  size_t merged = 0;
  /// Neither, since the search was cut off.
  size_t left = 0;
  /// Tried, but this time the stack gave up before the last fault.
  size_t unmet = 0;
};

struct ToolCoverage {
  std::string tool;
  /// As steps of a script.
  std::vector<std::string> faults;
  /// From length 1.
  std::vector<DepthCoverage> depths;
  /// Random cases beside those.
  size_t longer = 0;
  size_t overlapping = 0;
};

/// A failure that was shrunk, and confirmed on a fresh stack.
struct FoundScenario {
  std::string file;
  bool is_saved = false;
  std::string text;
  std::vector<std::string> tools;
  std::vector<std::string> checks;
  size_t steps = 0;
};

/// Seen in the search, and not on a fresh stack.
struct Unconfirmed {
  /// Empty if the stack crashed.
  std::string check;
  std::string tool;
  /// The simplest that showed it, in words.
  std::string faults;
  std::string observed;
  size_t cases = 0;
};

enum class SearchEnd : uint8_t { finished, time, cases, interrupt };
constexpr auto names_of(SearchEnd /*tag*/) { return name_list("finished", "time", "cases", "interrupt"); }

struct Exploration {
  std::vector<ToolCoverage> tools;
  /// To this length every sequence that the stack retries into was tried,
  size_t exhaustive_depth = 0;
  /// and to this one, tried or merged.
  size_t merged_depth = 0;
  SearchEnd ended_by{};
  size_t cases = 0;
  size_t starts = 0;
  /// Real time, without the shrinking.
  Duration elapsed{};
  std::vector<FoundScenario> found;
  std::vector<Unconfirmed> unconfirmed;
};

}  // namespace faultdrill
