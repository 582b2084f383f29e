#include <set>

#include "cli/output.hpp"
#include "common/base/error.hpp"
#include "common/history/reader.hpp"
#include "common/net/loop.hpp"

namespace faultdrill {
namespace {

std::set<std::filesystem::path> history_files(const std::vector<std::string>& paths) {
  std::set<std::filesystem::path> files;
  for (const std::string& path : paths) {
    if (!std::filesystem::is_directory(path)) {
      files.insert(path);
      continue;
    }
    const size_t before = files.size();
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
      if (lower(entry.path().extension().string()) == ".jsonl") files.insert(entry.path());
    }
    if (files.size() == before) throw Error(printable(path) + " holds no .jsonl file; \"run --out DIR\" writes them");
  }
  return files;
}

}  // namespace

ExitCode check_command(const CheckArguments& arguments) {
  const Loop clock;
  const std::vector<std::string> checks = known_checks(arguments.checks);
  std::vector<Judgement> runs;
  uint64_t seed = 0;
  for (const auto& file : history_files(arguments.histories)) {
    Judgement run = judge(read_history(file), checks);
    seed = run.info.seed;
    if (!run.checks.empty() || checks.empty()) runs.push_back(std::move(run));
  }
  return deliver(Report(std::move(runs), seed, clock.real_now()), arguments.output);
}

}  // namespace faultdrill
