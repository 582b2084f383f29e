#include "cli/history_files.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "common/base/error.hpp"
#include "common/history/reader.hpp"

namespace faultdrill {
namespace {

namespace fs = std::filesystem;

struct Saved {
  fs::path file;
  RunInfo info;
};

bool is_jsonl(const fs::path& file) { return lower(file.extension().string()) == ".jsonl"; }

[[noreturn]] void refuse(const std::string& cause, std::string_view hint) {
  throw Error(fmt::format("{}\n  hint: {}", printable(cause), hint));
}

std::vector<Saved> saved_in(const fs::path& folder) {
  std::set<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (is_jsonl(entry.path())) files.insert(entry.path());
  }
  if (files.empty()) throw Error(printable(folder.string()) + " holds no .jsonl file; \"run --out DIR\" writes them");
  // A run's histories say how many they are, so a damaged one cannot be passed over unnoticed.
  const bool holds_run = std::ranges::any_of(
      files, [](const fs::path& file) { return !info_if_history(file).value_or(RunInfo()).part.plan.empty(); });
  std::vector<Saved> saved;
  for (const fs::path& file : files) {
    if (std::optional<RunInfo> info = holds_run ? info_if_history(file) : read_history_info(file)) {
      saved.push_back({file, std::move(*info)});
    } else {
      fmt::print(stderr, "note: {} is not a history, and is left out\n", printable(file.string()));
    }
  }
  return saved;
}

void require_one_run(const std::vector<Saved>& all) {
  const Saved& first = all.front();
  std::map<std::tuple<int, std::string, std::string>, const Saved*> by_job;
  std::map<fs::path, const Saved*> by_folder;
  for (const Saved& each : all) {
    const RunInfo& info = each.info;
    const auto with = [&](const Saved& other) { return other.file.string() + " and " + each.file.string(); };
    if (info.part.plan != first.info.part.plan ||
        (info.part.plan.empty() && info.stack_file != first.info.stack_file)) {
      refuse(with(first) + " are of different runs",
             "check each run apart. Shards need the same stack file, scenarios, --check, --tool, --seed and N");
    }
    // What `serve` records has no stack file, and is not a job.
    const auto [same, is_new] = by_job.try_emplace({info.part.job, info.scenario, info.tool}, &each);
    if (!is_new && !info.stack_file.empty()) refuse(with(*same->second) + " are of the same job", "keep one of them");
    const Saved& beside = *by_folder.try_emplace(each.file.parent_path(), &each).first->second;
    if (beside.info.part.round != info.part.round) {
      const Shard& stale = (beside.info.part.round < info.part.round ? beside : each).info.part.shard;
      refuse(fmt::format("{} are of different rounds: shard {}/{} is left from an earlier run", with(beside),
                         stale.index, stale.count),
             "run that shard again; or give each shard a folder of its own");
    }
  }
}

void require_whole(const std::vector<Saved>& all) {
  const RunPart& part = all.front().info.part;
  std::set<int> jobs;
  std::set<int> shards;
  for (const Saved& each : all) {
    jobs.insert(each.info.part.job);
    shards.insert(each.info.part.shard.index);
  }
  if (std::cmp_greater_equal(jobs.size(), part.jobs)) return;
  std::vector<std::string> missing;
  for (int shard = 1; shard <= part.shard.count && missing.size() < 20; ++shard) {
    if (!shards.contains(shard)) missing.push_back(fmt::format("{}/{}", shard, part.shard.count));
  }
  refuse(fmt::format("the run is not whole: {}it has {} of its {} histories",
                     missing.empty() ? "" : "missing shard " + join(missing, ", ") + "; ", jobs.size(), part.jobs),
         "give every shard's folder, and run again what is missing; or name one file to judge it alone");
}

}  // namespace

std::optional<RunInfo> info_if_history(const fs::path& file) {
  if (!is_jsonl(file) || !fs::is_regular_file(file)) return std::nullopt;
  try {
    return read_history_info(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<fs::path> histories_of_one_run(const std::vector<std::string>& paths) {
  const auto is_folder = [](const std::string& path) {
    std::error_code unreadable;
    return fs::is_directory(path, unreadable);
  };
  // One file needs no comparing, and may be a pipe, which can be read only once.
  if (paths.size() == 1 && !is_folder(paths.front())) return {paths.front()};
  std::vector<Saved> all;
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    std::vector<Saved> found = is_folder(path) ? saved_in(path) : std::vector(1, Saved{path, read_history_info(path)});
    for (Saved& each : found) {
      if (seen.insert(fs::canonical(each.file)).second) files.push_back(all.emplace_back(std::move(each)).file);
    }
  }
  require_one_run(all);
  if (std::ranges::any_of(paths, is_folder) || all.front().info.part.shard.count > 1) require_whole(all);
  return files;
}

}  // namespace faultdrill
