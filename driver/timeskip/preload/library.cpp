#include "driver/timeskip/preload/library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

namespace faultdrill::timeskip {
namespace {

Libc functions;
Page private_page;
Page* current_page = nullptr;

Page* map_page() {
  const char* path = getenv(kPageVariable);  // NOLINT(concurrency-mt-unsafe)
  const int file = path ? open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;
  if (file < 0) return nullptr;
  uint64_t magic = 0;
  const bool is_ours = pread(file, &magic, sizeof magic, 0) == sizeof magic && magic == Page::kMagic;
  void* memory = is_ours ? mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return memory == MAP_FAILED ? nullptr : static_cast<Page*>(memory);
}

void* find(const char* name) {
  // Before glibc 2.36, dlsym may give the version for an older layout of condition variables.
  const bool has_old_layout = std::strstr(name, "pthread_cond_") && !std::strstr(name, "clockwait");
  void* current = has_old_layout ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : nullptr;
  return current ? current : dlsym(RTLD_NEXT, name);
}

// At load, because nginx wipes its environment and dlsym is not safe in a signal handler. Another library's
// constructor may call a hook sooner.
[[gnu::constructor]] void load() {
  if (current_page) return;
  const int saved = errno;
  private_page.is_off = true;
  current_page = &private_page;
#define FIND(name) functions.name = reinterpret_cast<decltype(functions.name)>(find(#name));
  EACH_LIBC_FUNCTION(FIND)
#undef FIND
  if (Page* shared = map_page()) current_page = shared;
  errno = saved;
}

}  // namespace

const Libc& libc() {
  load();
  return functions;
}

Page& page() {
  load();
  return *current_page;
}

void report(Hazard hazard) {
  Hazard none = Hazard::none;
  page().hazard.compare_exchange_strong(none, hazard);
  page().clock += Page::kStir;
}

}  // namespace faultdrill::timeskip
