#include "driver/timeskip/proc_files.hpp"

#include <dirent.h>
#include <elf.h>
#include <fcntl.h>

#include <array>

#include "common/base/text.hpp"

namespace faultdrill::timeskip {

Descriptor open_to_read(const std::string& path) { return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)); }

std::string read_whole(const Descriptor& file) {
  std::string text;
  std::array<char, 8192> chunk;
  while (true) {
    const ssize_t size = pread(file.get(), chunk.data(), chunk.size(), static_cast<off_t>(text.size()));
    if (size > 0) text.append(chunk.data(), size);
    // A long file comes in pieces of most of a page. A second read of a short one would make its text again.
    if (size < 1024) return text;
  }
}

std::optional<std::vector<int>> numbered_entries(const std::string& folder) {
  DIR* entries = opendir(folder.c_str());
  if (!entries) return std::nullopt;
  std::vector<int> numbers;
  while (const dirent* entry = readdir(entries)) {
    if (const auto number = parse_number<int>(entry->d_name)) numbers.push_back(*number);
  }
  closedir(entries);
  return numbers;
}

bool is_go_program(const std::string& path) {
  const Descriptor file = open_to_read(path);
  Elf64_Ehdr header{};
  Elf64_Shdr names{};
  if (pread(file.get(), &header, sizeof header, 0) != sizeof header) return false;
  const auto place = static_cast<off_t>(header.e_shoff + header.e_shstrndx * sizeof names);
  if (pread(file.get(), &names, sizeof names, place) != sizeof names) return false;
  std::string text(std::min<size_t>(names.sh_size, 1 << 16), '\0');
  if (pread(file.get(), text.data(), text.size(), static_cast<off_t>(names.sh_offset)) < 0) return false;
  return contains(text, ".go.buildinfo") || contains(text, ".gopclntab") || contains(text, ".note.go.buildid");
}

}  // namespace faultdrill::timeskip
