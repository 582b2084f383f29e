#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include "common/history/history.hpp"
#include "common/history/line_writer.hpp"

namespace faultdrill {

/// Stamps events, and keeps them in memory, in a file, or both.
class Recorder {
 public:
  struct Options {
    std::function<Time()> clock;
    /// Empty for no file.
    std::filesystem::path file;
    bool keep_in_memory = true;
    /// Runs the callback soon, while the recorder lives. Events that come before then share one write.
    std::function<void(std::function<void()>)> defer;
  };

  /// Throws Error if the file cannot be written.
  Recorder(RunInfo info, Options options);

  /// Does no I/O, so destructors may call it.
  template <typename Kind>
  void record(Kind event) {
    event.t = options_.clock();
    event.line = ++lines_;
    if (file_.is_open()) {
      if (unwritten_.text().empty()) options_.defer([this] { flush(); });
      unwritten_.write(event);
    }
    if (options_.keep_in_memory) history_.add(event);
  }

  /// Throws Error, as on a full disk.
  void flush();

  [[nodiscard]] const History& history() const { return history_; }

 private:
  Options options_;
  History history_;
  std::ofstream file_;
  int write_errno_ = 0;
  LineWriter unwritten_;
  uint32_t lines_ = 1;
};

}  // namespace faultdrill
