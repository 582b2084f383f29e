#pragma once

#include "runner/plan.hpp"

// How `run` splits its jobs, and marks its histories so that `check` can put them together again.
namespace faultdrill {

/// Reads `I/N`, where nothing means the whole run. Throws Error.
Shard parse_shard(std::string_view text);

/// What the shard's histories have in common. `chosen_seed` is the one that the user gave, if any.
RunPart part_of_run(const std::vector<Job>& jobs, const StackFile& stack, Shard shard,
                    std::optional<uint64_t> chosen_seed);

/// Removes the histories that earlier runs wrote into the folder, except those of this run's other shards, and gives
/// this shard's round. Every other file stays, even a history that was renamed.
int replace_earlier_run(const std::filesystem::path& folder, const RunPart& part);

/// The shard's jobs, each marked with its part in the run.
std::vector<Job> take_shard(std::vector<Job> jobs, RunPart part);

}  // namespace faultdrill
