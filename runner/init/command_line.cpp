#include "runner/init/command_line.hpp"

#include <algorithm>
#include <set>

#include "common/base/files.hpp"
#include "common/base/pattern.hpp"
#include "common/base/text.hpp"

namespace faultdrill::init {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code too_long;
  return fs::exists(path, too_long);
}

/// Whether the command is known to need nothing from this folder: it names files, and none of them from here.
bool starts_as_well_in(const fs::path& folder, const std::string& line, const std::vector<std::string>& env) {
  static const Pattern kSeparator(R"([\s='":]+)");
  const std::string spaced = kSeparator.replace(line, " ");
  const std::string settings = kSeparator.replace(join(env, " "), " ");
  const auto is_here = [](std::string_view word) { return !word.starts_with('/') && is_there(word); };
  const auto is_in_folder = [&](std::string_view word) { return !word.empty() && is_there(folder / word); };
  const std::vector<std::string_view> words = split(spaced, ' ');
  // An interpreter's own path says nothing of where its script is.
  const bool skips_first = words.size() > 1 && words[0].starts_with('/');
  return std::ranges::none_of(words, is_here) && std::ranges::none_of(split(settings, ' '), is_here) &&
         std::any_of(words.begin() + (skips_first ? 1 : 0), words.end(), is_in_folder);
}

}  // namespace

fs::path folder_of(const Options& options) {
  return fs::weakly_canonical(fs::absolute(options.stack_file).parent_path());
}

std::string shell_line_for(const std::vector<std::string>& words, const Options& options) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) quoted.push_back(shell_quoted(word));
  const bool is_line = words.size() == 1 && contains(words[0], " ") && !is_there(words[0]);
  std::string line = is_line ? words[0] : join(quoted, " ");
  const fs::path folder = folder_of(options);
  const fs::path here = fs::current_path();
  if (folder == here || starts_as_well_in(folder, line, options.env)) return line;
  // Folders that have only the root in common will not be moved together.
  const bool are_related = folder.has_relative_path() && here.has_relative_path() &&
                           *folder.relative_path().begin() == *here.relative_path().begin();
  const std::string way = are_related ? here.lexically_relative(folder) : here;
  return "cd " + shell_quoted(way.starts_with('-') ? "./" + way : way) + " && " + line;
}

std::vector<std::string> url_variables_in(const std::vector<std::string>& words) {
  static const Pattern kVariable(R"((?-i)\b(?:[A-Z][A-Z0-9]*_)+(?:URL|URI|ENDPOINT|BASE)\b)");
  static const Pattern kSource(R"(\.(?:[cm]?[jt]s|py|rb|sh)$)");
  constexpr size_t kLargest = 1 << 20;
  constexpr size_t kMostNames = 5;
  std::set<std::string> names;
  for (const std::string& word : words) {
    std::error_code not_a_file;
    if (!kSource.found_in(word) || fs::file_size(word, not_a_file) > kLargest) continue;
    const std::string source = read_file(word, kLargest);
    for (const std::string_view line : split(source, '\n')) {
      if (const auto found = kVariable.search(line); !found.empty() && names.size() < kMostNames)
        names.insert(found[0]);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace faultdrill::init
