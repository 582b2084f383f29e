#include "cli/shards.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/history_files.hpp"
#include "common/base/random.hpp"
#include "common/history/secrets.hpp"

namespace faultdrill {
namespace {

/// Equal for the shards of one run on any machine. A seed that was drawn is left out, since each shard draws its own.
std::string plan_digest(const std::vector<Job>& jobs, const StackFile& stack, Shard shard,
                        std::optional<uint64_t> chosen_seed) {
  Random digest = Random(shard.count)
                      .derive(chosen_seed ? std::to_string(*chosen_seed) : "")
                      .derive(std::filesystem::proximate(stack.path).string());
  // Without its secrets, so that the digest cannot confirm a guess at one.
  const Secrets secrets;
  for (const std::string_view line : split(stack.source->text, '\n'))
    digest = digest.derive(secrets.excerpt(trim(line), line.size()));
  for (const Job& job : jobs)
    digest = digest.derive(job.title()).derive(job.scenario->text).derive(join(job.info.checks, ","));
  if (const auto& recording = jobs.front().info.recording)
    digest = digest.derive(dump_json(recording_json(*recording)));
  return fmt::format("{:016x}", digest());
}

bool has_its_given_name(const std::filesystem::path& file, const RunInfo& info) {
  const std::string name = file.stem();
  const std::string stem = history_stem(info);
  return name.starts_with(stem) && name.find_first_not_of('_', stem.size()) == std::string::npos;
}

/// A shard that is run again begins a new round, unless it is already ahead of another.
int next_round(int own, const std::set<int>& others) {
  if (others.empty()) return own + 1;
  return std::max(own > *others.begin() ? own : own + 1, *others.rbegin());
}

}  // namespace

Shard parse_shard(std::string_view text) {
  if (text.empty()) return {};
  const std::vector<std::string_view> parts = split(text, '/');
  const Shard shard{parse_number<int>(parts.front()).value_or(0), parse_number<int>(parts.back()).value_or(0)};
  constexpr int kMostShards = 10'000;
  if (parts.size() != 2 || shard.index < 1 || shard.index > shard.count || shard.count > kMostShards) {
    throw Error(printable(
        fmt::format("--shard takes I/N, as in 2/4, with I from 1 to N and N up to {}; not \"{}\"", kMostShards, text)));
  }
  return shard;
}

RunPart part_of_run(const std::vector<Job>& jobs, const StackFile& stack, Shard shard,
                    std::optional<uint64_t> chosen_seed) {
  return {.plan = plan_digest(jobs, stack, shard, chosen_seed), .jobs = static_cast<int>(jobs.size()), .shard = shard};
}

std::vector<Job> take_shard(std::vector<Job> jobs, RunPart part) {
  std::vector<Job> taken;
  // Skipped jobs take no time, so they are dealt apart from the others.
  int running = 0;
  int skipped = 0;
  for (Job& job : jobs) {
    job.info.part = part;
    ++part.job;
    const int turn = job.skipped.empty() ? running++ : skipped++;
    if (turn % part.shard.count + 1 == part.shard.index) taken.push_back(std::move(job));
  }
  return taken;
}

int replace_earlier_run(const std::filesystem::path& folder, const RunPart& part) {
  if (!std::filesystem::is_directory(folder)) return part.round;
  int own_round = 0;
  std::set<int> other_rounds;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::optional<RunInfo> info = info_if_history(entry.path());
    if (!info || info->part.plan.empty() || !has_its_given_name(entry.path(), *info)) continue;
    const RunPart& earlier = info->part;
    if (earlier.plan == part.plan && earlier.shard.index != part.shard.index) {
      other_rounds.insert(earlier.round);
      continue;
    }
    if (earlier.plan == part.plan) own_round = std::max(own_round, earlier.round);
    std::filesystem::remove(entry.path());
  }
  return next_round(own_round, other_rounds);
}

}  // namespace faultdrill
