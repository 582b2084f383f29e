#pragma once

#include "runner/explore/inquiry.hpp"

namespace faultdrill::explore {

/// The search of one tool as one judgement. A check with a confirmed failure is left to the scenario that shows it.
Judgement judge_search(size_t place, const Subject& subject, const Lab::Totals& totals, const Inquiry& inquiry);

/// Keeps a judgement from reading as a pass, with a line of its own among the checks.
void add_doubt(Judgement& judgement, std::string name, std::string reason);

}  // namespace faultdrill::explore
