#include "fakebackend/control/history_folder.hpp"

#include <fmt/format.h>

namespace faultdrill::control {
namespace {

void remove_unless_kept(HistoryFile* file) {
  std::error_code ignored;
  if (!file->kept) std::filesystem::remove(file->path, ignored);
  delete file;
}

}  // namespace

HistoryFolder::HistoryFolder(std::filesystem::path path) : path_(std::move(path)) {
  if (path_.empty()) path_ = temporary_.emplace().path();
}

std::shared_ptr<HistoryFile> HistoryFolder::next_file(std::string_view session) {
  const std::string suffix = session == kDefaultSession ? "" : fmt::format("-{}", session);
  std::filesystem::path file;
  // An earlier run's history is never written over.
  do {
    ++files_;
    file = path_ / fmt::format("serve{}{}.jsonl", files_ == 1 ? "" : fmt::format("-{}", files_), suffix);
  } while (std::filesystem::exists(file));
  return {new HistoryFile{std::move(file), files_, !temporary_}, remove_unless_kept};
}

void HistoryFolder::add_ended(HistoryFile& file, size_t requests, size_t commits, bool worth_keeping) {
  totals_.requests += requests;
  totals_.commits += commits;
  file.kept = worth_keeping && !temporary_;
  if (file.kept) totals_.saved.push_back(file.path);
}

}  // namespace faultdrill::control
