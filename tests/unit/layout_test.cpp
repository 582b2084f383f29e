#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "common/base/pattern.hpp"
#include "common/base/text.hpp"
#include "tests/support/program.hpp"

namespace faultdrill::test {
namespace {

const std::map<std::string, std::vector<std::string>> kMayInclude{
    {"common/base", {}},
    {"common/config", {"common/base"}},
    {"common/net", {"common/base"}},
    {"common/history", {"common/base", "common/config"}},
    {"fakebackend", {"common"}},
    {"driver", {"common"}},
    {"gateway", {"common/base", "common/config", "common/net"}},
    {"assertions", {"common/base", "common/config", "common/history"}},
    {"scenarios", {"common", "fakebackend", "driver", "gateway"}},
    {"runner", {"common", "fakebackend", "driver", "gateway", "assertions", "scenarios"}},
    {"reports", {"common/base", "common/config", "common/history", "assertions"}},
};

void for_each_line(const std::string& folder, const std::function<void(const std::string&, std::string_view)>& visit) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
    if (!entry.path().string().ends_with("pp")) continue;
    const std::string text = read_file(entry.path(), 1 << 20);
    for (const std::string_view line : split(text, '\n')) visit(entry.path(), line);
  }
}

TEST(Layout, FoldersIncludeOnlyWhatTheyMay) {
  const Pattern include(R"re(^#include "(.*/.*)")re");
  for (const auto& rule : kMayInclude) {
    for_each_line(rule.first, [&](const std::string& file, std::string_view line) {
      const auto found = include.search(line);
      const auto holds_it = [&](const std::string& folder) { return found[1].starts_with(folder + "/"); };
      EXPECT_TRUE(found.empty() || holds_it(rule.first) || std::ranges::any_of(rule.second, holds_it))
          << file << ": " << line;
    });
  }
}

TEST(Layout, OnlyTheLoopReadsAClock) {
  const Pattern clock(R"(_clock::now|clock_gettime|\btime\(null)");
  for (const auto& rule : kMayInclude) {
    for_each_line(rule.first, [&](const std::string& file, std::string_view line) {
      // The preloaded library is the clock of other processes.
      const bool is_a_clock = contains(file, "common/net/loop.") || contains(file, "timeskip/preload/");
      EXPECT_TRUE(!clock.found_in(line) || is_a_clock) << file << ": " << line;
    });
  }
}

}  // namespace
}  // namespace faultdrill::test
