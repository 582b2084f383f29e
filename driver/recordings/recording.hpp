#pragma once

#include <filesystem>

#include "driver/recordings/spool.hpp"
#include "driver/tool_options.hpp"

namespace faultdrill {

/// Later calls are counted and left out, since a history of them all is judged in memory.
inline constexpr size_t kMostRecordedCalls = 50'000;

/// The tool calls of a recording, whatever its format was.
struct Recording {
  struct Call {
    const ToolOptions* tool = nullptr;
    /// Its calls go one after another. Conversations with no times share one.
    Id conversation = 0;
    /// Since the first call, at the replay's speed.
    Duration at{};
    /// Equal for calls to one tool with equal arguments.
    uint64_t digest = 0;
    Spool::Extent arguments;
  };

  RecordingInfo info;
  /// In order of time.
  std::vector<Call> calls;
  Spool spool;

  [[nodiscard]] bool has_calls_to(const ToolOptions& tool) const { return info.calls.contains(tool.info.name); }
  [[nodiscard]] Id number_of(const Call& call) const { return &call - calls.data() + 1; }
  /// The call's tool, set to send its arguments.
  [[nodiscard]] ToolOptions load(const Call& call) const;
};

/// Finds the calls to those tools, which must outlive the recording. Throws Error if it holds no call of any kind.
Recording read_recording(const std::filesystem::path& path, const std::vector<ToolOptions>& tools, double speed,
                         const std::function<bool()>& is_interrupted);

}  // namespace faultdrill
