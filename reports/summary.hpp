#pragma once

#include "common/base/url.hpp"
#include "reports/report.hpp"

// What every format says about a report, as plain text that is not yet escaped.
namespace faultdrill {

/// As in `2 checks failed, 9 passed; 14 scenarios in 3.1 s`.
std::string counts_of(const Report& report);
/// What was seen, and for a check in doubt or a known failure also where.
std::string summary_of(const CheckReport& check);
/// The scenario, and the tool if it has one.
std::string title_of(const Judgement& run);
/// Why it was skipped or stopped, or the checks that did not pass.
std::string remark_on(const Judgement& run);
/// The time since the first moment, or nothing for a note.
std::string offset_of(const Moment& moment, const Evidence& evidence);
/// The tool, the scenario and the phase.
std::string place_of(const CheckReport::Entry& entry, const Finding& finding);
/// Labelled lines: why it is accepted, if it is; expected; observed.
Pairs statement_of(const CheckResult& result, const Finding& finding);
/// What ran, against what, when, and with which seed.
Pairs record_of(const Report& report);

/// Scenarios that one cause kept from their end.
struct Stop {
  std::string scenarios;
  std::string reason;
};
std::vector<Stop> stops_of(const Report& report);

/// Known failures whose every result is a pass. None while a shard is missing, since it may hold the failure.
std::vector<KnownFailure> known_but_passing(const Report& report);
/// Those, and a few of the things seen that the user may want to mend.
std::vector<std::string> notes_of(const Report& report);

}  // namespace faultdrill
