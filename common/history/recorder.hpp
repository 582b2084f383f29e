#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include "common/history/history.hpp"

namespace faultdrill {

/// Appends one event to a string as a line of JSON. Empty and zero fields are left out.
class JsonLineWriter {
 public:
  JsonLineWriter(std::string& out, std::string_view kind, Time time);

  void operator()(std::string_view name, std::string_view text);
  void operator()(std::string_view name, bool flag);
  void operator()(std::string_view name, Duration duration) { number(name, duration.count()); }
  void operator()(std::string_view name, std::integral auto value) { number(name, static_cast<int64_t>(value)); }
  void operator()(std::string_view name, NamedEnum auto value) { (*this)(name, name_of(value)); }
  void finish() { out_ += "}\n"; }

 private:
  void number(std::string_view name, int64_t value);
  void begin_field(std::string_view name);

  std::string& out_;
};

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
      if (unwritten_.empty()) options_.defer([this] { flush(); });
      JsonLineWriter writer(unwritten_, Kind::kName, event.t);
      event.fields(writer);
      writer.finish();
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
  std::string unwritten_;
  uint32_t lines_ = 1;
};

}  // namespace faultdrill
