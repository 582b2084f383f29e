#include "driver/timeskip/shared_files.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <system_error>

#include "common/base/error.hpp"

asm(".pushsection .rodata\n"
    "faultdrill_preload_begin: .incbin \"" FAULTDRILL_PRELOAD
    "\"\n"
    "faultdrill_preload_end: .popsection");
// NOLINTNEXTLINE(modernize-avoid-c-arrays): only the assembler knows the size.
extern "C" [[gnu::visibility("hidden")]] const char faultdrill_preload_begin[], faultdrill_preload_end[];

namespace faultdrill::timeskip {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw Error("no memory can be shared with the stack: " + std::generic_category().message(errno));
}

Descriptor write_library() {
  Descriptor file(memfd_create("faultdrill-preload", MFD_CLOEXEC));
  const ssize_t size = faultdrill_preload_end - faultdrill_preload_begin;
  require(file.get() >= 0 && write(file.get(), faultdrill_preload_begin, size) == size);
  return file;
}

void write_path(std::array<char, 64>& path, const Descriptor& file) {
  fmt::format("/proc/{}/fd/{}", getpid(), file.get()).copy(path.data(), path.size() - 1);
}

}  // namespace

SharedFiles::SharedFiles() : file_(memfd_create(kPageName, MFD_CLOEXEC)) {
  require(file_.get() >= 0 && ftruncate(file_.get(), sizeof(Page)) == 0);
  static const Descriptor library = write_library();
  void* memory = mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  require(memory != MAP_FAILED);
  // Otherwise a child would seem to share the clock between its fork and its exec.
  madvise(memory, sizeof(Page), MADV_DONTFORK);
  page_ = static_cast<Page*>(memory);
  page_->magic = Page::kMagic;
  write_path(page_->library_path, library);
  write_path(page_->page_path, file_);
}

SharedFiles::~SharedFiles() { munmap(page_, sizeof(Page)); }

}  // namespace faultdrill::timeskip
