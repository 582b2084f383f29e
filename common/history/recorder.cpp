#include "common/history/recorder.hpp"

#include "common/base/files.hpp"

namespace faultdrill {

Recorder::Recorder(RunInfo info, Options options) : options_(std::move(options)), history_(std::move(info)) {
  if (options_.file.empty()) return;
  write_file(options_.file, to_json_line(history_.info()));
  file_.open(options_.file, std::ios::binary | std::ios::app);
  if (!file_) fail_on_file("write", options_.file);
}

void Recorder::flush() {
  if (unwritten_.text().empty()) return;
  if (file_ && !(file_ << unwritten_.text()).flush()) write_errno_ = errno;
  // After one failure nothing more is written, since the history would have a gap.
  errno = write_errno_;
  if (!file_) fail_on_file("write", options_.file);
  unwritten_.clear();
}

}  // namespace faultdrill
