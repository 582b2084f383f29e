#include "runner/explore/case_file.hpp"

#include <fmt/format.h>

#include "runner/yaml_text.hpp"

namespace faultdrill::explore {
namespace {

std::string tool_word(const std::string& name) {
  // A scenario reads these as kinds of tool, so the tool of that name is reached as one of all.
  if (enum_named<Effect>(name) || name == "others") return "all";
  return yaml_string(name);
}

std::string phase_text(const Sequence& call, const Alphabet& faults, const std::vector<std::string>& other_lines) {
  std::vector<std::string> lines;
  if (!call.empty()) lines.emplace_back("script:");
  size_t width = 0;
  for (const uint8_t fault : call) width = std::max(width, faults[fault].yaml.size());
  for (size_t step = 0; step < call.size(); ++step)
    lines.push_back(fmt::format("  - {:<{}}  # attempt {}", faults[call[step]].yaml, width, step + 1));
  lines.insert(lines.end(), other_lines.begin(), other_lines.end());
  return "  - " + join(lines, "\n    ") + "\n";
}

std::string overlapping_phases(const Case& which, const Alphabet& faults) {
  std::string out;
  for (const Sequence& call : which.calls) {
    std::vector<std::string> lines{"traffic: {background: true, pinned: true}"};
    if (!out.empty() && which.stagger > 0s) lines.insert(lines.begin(), "wait: " + duration_text(*which.stagger));
    out += phase_text(call, faults, lines);
  }
  return out + phase_text({}, faults, {"drain: true", "traffic: {}"});
}

}  // namespace

std::string CaseFile::text() const {
  std::string out;
  for (const std::string& remark : remarks) out += "# " + printable(remark) + "\n";
  std::vector<std::string> words;
  std::ranges::transform(tools, std::back_inserter(words), tool_word);
  return fmt::format("{}about: {}\ntools: [{}]\n{}phases:\n{}checks: [{}]\n", out, yaml_string(about),
                     join(words, ", "), isolate ? "isolate: true\n" : "", phases, join(checks, ", "));
}

CaseFile case_file(const Case& which, const Subject& subject, int repeats) {
  CaseFile file{.isolate = !which.stagger,
                .about = "The backend's faults: " + describe(which, subject.faults) + ".",
                .tools = {subject.tool().name}};
  if (which.stagger) {
    file.phases = overlapping_phases(which, subject.faults);
    return file;
  }
  const std::string traffic = repeats == 1 ? "traffic: {}" : fmt::format("traffic: {{intents: {}}}", repeats);
  for (const Sequence& call : which.calls) file.phases += phase_text(call, subject.faults, {traffic});
  return file;
}

std::string slug_of(const Case& which, const Alphabet& faults) {
  std::vector<std::string> words;
  for (const Sequence& call : which.calls) {
    if (&call != &which.calls.front()) words.emplace_back(which.stagger ? "beside" : "then");
    for (const uint8_t fault : call) words.push_back(faults[fault].slug);
    if (call.empty()) words.emplace_back("ok");
  }
  return join(words, "-").substr(0, 100);
}

}  // namespace faultdrill::explore
