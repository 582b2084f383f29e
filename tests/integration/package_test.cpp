#include <gmock/gmock.h>

#include "tests/support/program.hpp"

// These package the build that the tests came from.
namespace faultdrill::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string build_folder() { return fs::path(program_path()).parent_path(); }

std::string output_of(const std::vector<std::string>& command) {
  const Finished finished = Child(command).wait();
  EXPECT_EQ(finished.status, 0) << command.front() << ":\n" << finished.out << finished.err;
  return finished.out;
}

TEST(Package, AnotherProjectEmbedsTheInstalledLibraries) {
  Scratch scratch;
  output_of({"cmake", "--install", build_folder(), "--prefix", scratch / "first"});
  // Nothing may remember where it was installed.
  fs::rename(scratch / "first", scratch / "moved");
  output_of({"cmake", "-G", "Ninja", "-S", source_path("tests/consumer"), "-B", scratch / "build",
             "-DCMAKE_PREFIX_PATH=" + scratch / "moved", "-DCMAKE_CXX_FLAGS=-O0"});
  output_of({"cmake", "--build", scratch / "build"});
  EXPECT_THAT(output_of({scratch / "build/consumer"}), HasSubstr("2 commits for 1 intent"));
}

TEST(Package, TheDebAndTheTarballRunTheDemo) {
  Scratch scratch;
  output_of({"cpack", "--config", build_folder() + "/CPackConfig.cmake", "-B", scratch / "made"});
  std::map<std::string, std::string> made;
  for (const auto& entry : fs::directory_iterator(scratch / "made")) made[entry.path().extension()] = entry.path();
  EXPECT_THAT(output_of({"dpkg-deb", "--field", made.at(".deb"), "Depends"}), HasSubstr("libyaml-cpp"));
  output_of({"dpkg-deb", "--extract", made.at(".deb"), scratch / "deb"});
  output_of({"tar", "-xf", made.at(".gz"), "--strip-components=1", "-C", scratch.path()});
  for (const fs::path& root : {scratch.path() / "deb/usr", scratch.path()}) {
    EXPECT_THAT(output_of({root / "bin/faultdrill", "demo"}), HasSubstr("no-duplicate-effects"));
    for (const char* file : {"bash-completion/completions/faultdrill", "zsh/vendor-completions/_faultdrill",
                             "faultdrill/stack-file.schema.json", "doc/faultdrill/install.md"})
      EXPECT_GT(fs::file_size(root / "share" / file), 0);
  }
}

}  // namespace
}  // namespace faultdrill::test
