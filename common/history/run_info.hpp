#pragma once

#include <string>
#include <vector>

#include "common/history/known.hpp"
#include "common/history/model.hpp"
#include "common/history/promises.hpp"
#include "common/history/recording_info.hpp"

namespace faultdrill {

inline constexpr int kHistoryVersion = 1;

/// What a scenario reports beside its checks.
enum class Figures : uint8_t { signals, load };
constexpr auto names_of(Figures /*tag*/) { return name_list("signals", "load"); }

struct ToolInfo {
  std::string name;
  Effect effect{};
  std::string route;
  /// What the backend deduplicates on, or empty.
  std::string idempotency;
  Promises promises;
  /// The same, as the stack file gave them.
  Node written_promises;
};

/// `--shard I/N`, counted from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

/// Where a history stands in its run, so that `check` can tell a whole run from a part or a mixture.
struct RunPart {
  /// A digest of the stack file and of every job in every shard. Empty if `run` did not write the history.
  std::string plan;
  /// This history's job, from 1, and how many the whole run has.
  int job = 1;
  int jobs = 1;
  Shard shard;
  /// Goes up when shards that share a folder are run again, so that one that was not stands out.
  int round = 1;
};

/// The first line of a history: all that judging needs beside the events.
struct RunInfo {
  std::string scenario;
  /// The scenario's file, or empty if it is built in.
  std::string scenario_file;
  /// The tool that this run of the scenario is about, or empty.
  std::string tool;
  std::string stack_file;
  bool allow_writes = false;
  uint64_t seed = 0;
  /// ISO 8601, in UTC.
  std::string started;
  Protocol protocol{};
  std::vector<std::string> backends;
  std::vector<ToolInfo> tools;
  std::vector<std::string> checks;
  std::vector<Figures> figures;
  std::vector<KnownFailure> known;
  RunPart part;
  ModelInfo model;
  /// Set by `replay`.
  std::optional<RecordingInfo> recording;
};

std::string to_json_line(const RunInfo& info);
/// Throws Error, also for a later format version.
RunInfo read_run_info(const Node& line);

}  // namespace faultdrill
