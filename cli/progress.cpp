#include "cli/progress.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"

namespace faultdrill {

void show_progress(const SuiteProgress& progress) {
  const std::string count = fmt::format("[{}/{}]", progress.done, progress.total);
  const bool is_last = progress.done == progress.total;
  constexpr std::string_view kClearLine = "\r\x1b[K";
  const bool is_terminal = style_for(stderr).colour;
  if (!progress.notice.empty()) return fmt::print(stderr, "{}{}\n", is_terminal ? kClearLine : "", progress.notice);
  if (is_terminal) {
    const std::string line = fmt::format("{} {}", count, printable(join(progress.running, ", ")));
    fmt::print(stderr, "{}{}", kClearLine, is_last ? "" : shortened(line, 75));
    return;
  }
  if (const Judgement* run = progress.latest; run && run->end != RunEnd::skipped) {
    fmt::print(stderr, "{} {} {} {}, {}\n", count, Style().verdict(run->verdict), printable(run->info.scenario),
               printable(run->info.tool), describe(run->elapsed));
  }
  if (is_last) fmt::print(stderr, "\n");
}

}  // namespace faultdrill
