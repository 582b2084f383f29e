#include "common/history/recorder.hpp"

#include <fmt/format.h>

#include "common/base/files.hpp"

namespace faultdrill {

JsonLineWriter::JsonLineWriter(std::string& out, std::string_view kind, Time time) : out_(out) {
  const fmt::format_int digits(time.count());
  out_.append(R"({"event":")").append(kind).append(R"(","t":)").append(digits.data(), digits.size());
}

void JsonLineWriter::begin_field(std::string_view name) { out_.append(",\"").append(name).append("\":"); }

void JsonLineWriter::operator()(std::string_view name, std::string_view text) {
  if (text.empty()) return;
  begin_field(name);
  append_json_escaped(out_ += '"', text);
  out_ += '"';
}

void JsonLineWriter::operator()(std::string_view name, bool flag) {
  if (!flag) return;
  begin_field(name);
  out_ += "true";
}

void JsonLineWriter::number(std::string_view name, int64_t value) {
  if (value == 0) return;
  begin_field(name);
  const fmt::format_int digits(value);
  out_.append(digits.data(), digits.size());
}

Recorder::Recorder(RunInfo info, Options options) : options_(std::move(options)), history_(std::move(info)) {
  if (options_.file.empty()) return;
  write_file(options_.file, to_json_line(history_.info()));
  file_.open(options_.file, std::ios::binary | std::ios::app);
  if (!file_) fail_on_file("write", options_.file);
}

void Recorder::flush() {
  if (unwritten_.empty()) return;
  if (!(file_ << unwritten_).flush()) fail_on_file("write", options_.file);
  unwritten_.clear();
}

}  // namespace faultdrill
