#include "common/base/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace faultdrill {

void fail_on_file(std::string_view action, const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("cannot {} {}: {}", action, printable(path.string()), cause));
}

bool may_exist(const std::filesystem::path& path) {
  std::error_code trouble;
  return std::filesystem::status(path, trouble).type() != std::filesystem::file_type::not_found;
}

std::string read_file(const std::filesystem::path& path, size_t limit) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> chunk{};
  while (file && text.size() <= limit) text.append(chunk.data(), file.read(chunk.data(), chunk.size()).gcount());
  if (text.size() > limit) {
    throw Error(fmt::format("{} is larger than the limit of {} MB", printable(path.string()), limit >> 20));
  }
  if (!file.eof()) fail_on_file("read", path);
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  std::error_code reported_by_open;
  std::filesystem::create_directories(path.parent_path(), reported_by_open);
  std::ofstream file(path, std::ios::binary);
  if (!file || !(file << text).flush()) fail_on_file("write", path);
}

TempDir::TempDir() {
  std::string name = (std::filesystem::temp_directory_path() / "faultdrill-XXXXXX").string();
  if (!mkdtemp(name.data())) fail_on_file("create", name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace faultdrill
