#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common/net/stream.hpp"
#include "common/net/waiting.hpp"

namespace faultdrill {

/// A child and all its descendants. None outlives this object, or faultdrill.
class Process {
 public:
  struct Options {
    std::vector<std::string> arguments;
    /// The whole environment.
    Pairs environment;
    std::filesystem::path folder = ".";
    /// Removed if faultdrill is killed.
    std::filesystem::path scratch;
    /// Otherwise stdout joins stderr in the log.
    bool talks_on_stdout = false;
  };

  /// A command that cannot be run shows as exit status 127, with the cause in the log.
  Process(Loop& loop, Options options);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  Stream& input() { return *input_; }
  Stream& output() { return *output_; }
  /// The last few kilobytes.
  [[nodiscard]] const std::string& log() const { return log_text_; }

  /// The ancestor of the command and of all that it leaves behind.
  [[nodiscard]] pid_t supervisor() const { return supervisor_; }
  [[nodiscard]] bool exited() const { return status_.has_value() || all_gone(); }
  [[nodiscard]] bool succeeded() const { return status_ == 0; }
  /// False while a daemon that it left behind still runs.
  [[nodiscard]] bool all_gone() const { return report_->state() != Stream::State::open; }
  /// `exited with status 3`, `was killed by signal 9`.
  [[nodiscard]] std::string describe_exit() const;

  /// Waits until the command has exited and its log is complete, or until the deadline.
  Task<> wait_for_exit(Time deadline);
  /// Closes stdin, sends SIGTERM, and half a second later SIGKILL.
  Task<> stop();

 private:
  void ask_to_stop();

  Loop& loop_;
  Signal changed_;
  pid_t supervisor_ = -1;
  std::optional<Stream> input_;
  std::optional<Stream> output_;
  std::optional<Stream> log_;
  std::optional<Stream> lifeline_;
  std::optional<Stream> report_;
  std::string log_text_;
  std::optional<int> status_;
};

}  // namespace faultdrill
