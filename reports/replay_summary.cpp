#include "reports/replay_summary.hpp"

#include <fmt/format.h>

#include <set>

namespace faultdrill {

const RecordingInfo* recording_of(const Report& report) {
  for (const Judgement& run : report.runs()) {
    if (const auto& recording = run.info.recording) return &*recording;
  }
  return nullptr;
}

std::map<std::string, size_t> replayed_counts(const Report& report) {
  std::map<std::string, std::set<Id>> numbers;
  for (const Judgement& run : report.runs()) {
    for (const auto& [tool, made] : run.replayed) numbers[tool].insert(made.begin(), made.end());
  }
  std::map<std::string, size_t> counts;
  for (const auto& [tool, made] : numbers) counts[tool] = made.size();
  return counts;
}

Pairs replay_lines(const Report& report) {
  const RecordingInfo* recording = recording_of(report);
  if (!recording) return {};
  std::map<std::string, size_t> replayed = replayed_counts(report);
  size_t usable = 0;
  size_t made = 0;
  std::vector<std::string> by_tool;
  for (const auto& [tool, count] : recording->calls) {
    usable += count;
    made += replayed[tool];
    by_tool.push_back(fmt::format("{} {}", tool, replayed[tool]));
  }
  const std::string source = fmt::format("{} ({})", recording->file, join(recording->formats, ", "));
  Pairs lines{{"Replayed",
               usable == 0 ? "nothing: no call can be used in " + source
                           : fmt::format("{}{} in {} from {}: {}", made == usable ? "" : fmt::format("{} of ", made),
                                         counted(usable, "call"), counted(recording->conversations, "conversation"),
                                         source, join(by_tool, ", "))}};
  for (const LeftOut& left_out : recording->left_out)
    lines.push_back({"Left out", describe(left_out, recording->file)});
  return lines;
}

}  // namespace faultdrill
