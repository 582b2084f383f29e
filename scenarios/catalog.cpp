#include "scenarios/catalog.hpp"

#include <fmt/format.h>

#include <set>

#include "common/base/files.hpp"
#include "common/config/document.hpp"

namespace faultdrill {
namespace {

const Pairs kFiles{
#include "catalog.inc"
};

std::set<std::filesystem::path> files_at(const std::filesystem::path& path) {
  if (std::error_code unreadable; !std::filesystem::is_directory(path, unreadable)) return {path};
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    const std::string ending = lower(entry.path().extension().string());
    if (ending == ".yaml" || ending == ".yml" || ending == ".json") files.insert(entry.path());
  }
  if (files.empty()) throw Error(printable(path.string()) + " holds no .yaml, .yml or .json file");
  return files;
}

Scenario load_scenario(const std::filesystem::path& file, const std::vector<std::string>& known_checks) {
  const Node root = load_document(file);
  if (const Node* stack = root.find("stack"))
    stack->key_where.fail("this is a stack file, not a scenario", "give it with -c");
  Scenario scenario = read_scenario(root, known_checks);
  scenario.file = file;
  return scenario;
}

}  // namespace

std::vector<Scenario> load_catalog(const std::vector<std::string>& known_checks) {
  std::vector<Scenario> catalog;
  for (const auto& [name, text] : kFiles) catalog.push_back(read_scenario(parse_document(name, text), known_checks));
  std::ranges::sort(catalog, {}, &Scenario::name);
  return catalog;
}

std::vector<Scenario> find_scenarios(const std::vector<std::string>& words,
                                     const std::vector<std::string>& known_checks) {
  std::vector<Scenario> catalog = load_catalog(known_checks);
  std::vector<Scenario> for_any_run = catalog;
  std::erase_if(for_any_run, [](const Scenario& scenario) { return scenario.plays_recording; });
  if (words.empty()) return for_any_run;
  std::vector<Scenario> found;
  const auto add = [&](Scenario scenario) {
    const auto same = std::ranges::find(found, scenario.name, &Scenario::name);
    if (same == found.end()) return found.push_back(std::move(scenario));
    if (same->text != scenario.text)
      throw Error(printable(fmt::format("two scenarios are named \"{}\"; give one another name", scenario.name)));
  };
  for (const std::string& word : words) {
    if (const auto built_in = std::ranges::find(catalog, lower(word), &Scenario::name); built_in != catalog.end()) {
      add(*built_in);
    } else if (word == "catalog") {
      std::ranges::for_each(for_any_run, add);
    } else if (may_exist(word)) {
      for (const auto& file : files_at(word)) add(load_scenario(file, known_checks));
    } else {
      std::vector<std::string> names;
      for (const Scenario& scenario : catalog) names.push_back(scenario.name);
      const std::string hint = std::ranges::count(known_checks, word) > 0 ? "it is a check, so use --check " + word
                                                                          : suggestion(word, names);
      throw Error(printable(fmt::format("\"{}\" is neither a built-in scenario nor a file; {}", word, hint)));
    }
  }
  return found;
}

}  // namespace faultdrill
