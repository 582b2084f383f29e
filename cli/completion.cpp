#include "cli/completion.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>

#include "assertions/checks.hpp"
#include "cli/file_kinds.hpp"
#include "cli/output.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill {
namespace {

using Words = std::vector<std::string>;

/// What may follow a flag, or, if it has no flags, what may stand alone.
struct Slot {
  Words flags;
  std::string help;
  bool takes_value = false;
  bool takes_paths = false;
  Words words;
};

Words words_for(const CLI::Option& option) {
  const std::string& name = option.get_single_name();
  Words words;
  if (name == "check" || name == "name") words = check_names();
  if (name == "scenario" || name == "name") {
    for (const Scenario& scenario : load_catalog(check_names())) words.push_back(scenario.name);
  }
  if (name == "kind" || name == "name") {
    for (const FileKind& kind : kFileKinds) words.emplace_back(kind.name);
  }
  if (const std::string choices = option.get_type_name(); contains(choices, "|")) {
    for (const std::string_view choice : split(choices, '|')) words.emplace_back(choice);
  }
  return words;
}

std::vector<Slot> slots_of(const CLI::App& command) {
  std::vector<Slot> slots;
  for (const CLI::Option* option : command.get_options()) {
    Slot slot{
        .help = option->get_description(), .takes_value = option->get_expected_min() > 0, .words = words_for(*option)};
    for (const std::string& name : option->get_snames()) slot.flags.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) slot.flags.push_back("--" + name);
    slot.takes_paths = slot.flags.empty() ? slot.words.empty() || option->get_single_name() == "scenario"
                                          : option->get_type_name() == "FILE" || option->get_type_name() == "DIR";
    slots.push_back(std::move(slot));
  }
  return slots;
}

/// A branch of a `case` on "COMMAND PREVIOUS CURRENT".
std::string bash_branch(const Words& patterns, const Words& words, bool takes_paths) {
  return fmt::format("    {}) words='{}'{} ;;\n", join(patterns, "|"), join(words, " "), takes_paths ? " paths=1" : "");
}

std::string bash_branches(const CLI::App& command) {
  const std::string& name = command.get_name();
  std::string after_flags;
  std::string alone;
  Words all_flags;
  for (const Slot& slot : slots_of(command)) {
    Words patterns;
    for (const std::string& flag : slot.flags)
      patterns.push_back(fmt::format("'{} {} '*", name, all_flags.emplace_back(flag)));
    if (slot.flags.empty()) {
      alone += bash_branch({"'" + name + " '*"}, slot.words, slot.takes_paths);
    } else if (slot.takes_value) {
      after_flags += bash_branch(patterns, slot.words, slot.takes_paths);
    }
  }
  return after_flags + bash_branch({"'" + name + " '*' -'*"}, all_flags, false) + alone;
}

std::string bash_script(const CLI::App& app) {
  Words first_words{"--help", "--version"};
  std::string branches;
  for (const CLI::App* command : app.get_subcommands({})) {
    first_words.push_back(command->get_name());
    branches += bash_branches(*command);
  }
  return fmt::format(R"sh(_faultdrill() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words='' paths=''
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} $current" in
{}  esac
  ((COMP_CWORD > 1)) || words='{}' paths=''
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current"; [[ -z $paths ]] || compgen -f -- "$current")
  [[ -z $paths ]] || compopt -o filenames 2>/dev/null || true
}}
complete -F _faultdrill faultdrill
)sh",
                     branches, join(first_words, " "));
}

std::string zsh_specs(const Slot& slot) {
  const std::string words = join(slot.words, " ");
  std::string action = words.empty() ? " " : "(" + words + ")";
  if (slot.takes_paths) action = fmt::format("{{compadd -- {}; _files}}", words);
  if (slot.flags.empty()) return " \\\n      " + shell_quoted("*:value:" + action);
  std::string help = slot.help;
  replace_all(help, "[", "\\[");
  replace_all(help, "]", "\\]");
  std::string specs;
  for (const std::string& flag : slot.flags)
    specs +=
        " \\\n      " + shell_quoted(fmt::format("*{}[{}]{}", flag, help, slot.takes_value ? ":value:" + action : ""));
  return specs;
}

std::string zsh_script(const CLI::App& app) {
  std::string commands;
  std::string branches;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands += "    " + shell_quoted(command->get_name() + ":" + command->get_description()) + "\n";
    branches += fmt::format("    {}) _arguments", command->get_name());
    for (const Slot& slot : slots_of(*command)) branches += zsh_specs(slot);
    branches += " ;;\n";
  }
  return fmt::format(R"sh(#compdef faultdrill
_faultdrill() {{
  local -a subcommands=(
{}  )
  if ((CURRENT == 2)); then
    _describe command subcommands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _faultdrill ]]; then _faultdrill "$@"; else compdef _faultdrill faultdrill; fi
)sh",
                     commands, branches);
}

}  // namespace

ExitCode completion_command(const CLI::App& app, const std::string& shell) {
  print(shell == "zsh" ? zsh_script(app) : bash_script(app));
  return ExitCode::pass;
}

}  // namespace faultdrill
