#include "driver/recordings/spool.hpp"

#include <unistd.h>

#include "common/base/files.hpp"

namespace faultdrill {
namespace {

constexpr std::string_view kName = "a temporary file for the recorded arguments";

}  // namespace

Spool::Spool() : file_(std::fopen((TempDir().path() / "spool").c_str(), "w+e"), std::fclose) {
  if (!file_) fail_on_file("create", kName);
}

Spool::Extent Spool::add(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() || std::fflush(file_.get()) != 0)
    fail_on_file("write", kName);
  size_ += text.size();
  return {size_ - text.size(), static_cast<uint32_t>(text.size())};
}

std::string Spool::read(Extent extent) const {
  std::string text(extent.size, '\0');
  if (pread(fileno(file_.get()), text.data(), text.size(), static_cast<off_t>(extent.offset)) != std::ssize(text))
    fail_on_file("read", kName);
  return text;
}

}  // namespace faultdrill
