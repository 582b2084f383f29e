#pragma once

#include "runner/init/probe.hpp"

// Finding the route by which a stack asks whether a write has landed. Left unlisted, it would get a wrong answer.
namespace faultdrill::init {

/// For a write tool that only read, perhaps because it was told that its write is there already: tells it otherwise.
/// The route is empty unless it then writes.
Task<Lookup> lookup_before_write(Probe& probe, const ToolDraft& tool, const Json& listing, Answers answers,
                                 std::string last_route);

/// Loses the answer to the tool's write, and sees whether it asks, and what answer settles it.
Task<Lookup> lookup_after_lost_write(Probe& probe, const ToolDraft& tool, Answers answers);

}  // namespace faultdrill::init
