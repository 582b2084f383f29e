#include "assertions/checks.hpp"
#include "assertions/recovery.hpp"

namespace faultdrill {

const Check kComesBack{
    "comes-back",
    "After an outage or a storm, calls do not return to lasting success unaided. It needs no breaker; with one, "
    "open_for sets the time allowed.",
    "Look for what an outage leaves behind: a breaker stuck open, a leaked connection or permit, a queue of stale "
    "retries.",
    judge_recovery,
    nullptr,
    Basis::rejections};

}  // namespace faultdrill
