#include "runner/init/init.hpp"

#include <cstdlib>

#include "assertions/checks.hpp"
#include "common/config/document.hpp"
#include "runner/init/command_line.hpp"
#include "runner/init/draft_text.hpp"
#include "runner/init/stack_text.hpp"
#include "runner/init/survey.hpp"
#include "runner/init/variables.hpp"
#include "runner/safety_gate.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill::init {
namespace {

constexpr std::string_view kInterrupted = "interrupted, so no file was written";

void require_room(const Options& options) {
  const std::string name = printable(options.stack_file);
  if (lower(name).ends_with(".json")) throw Error("init writes YAML, with comments, so it cannot write " + name);
  if (name.empty() || std::filesystem::is_directory(options.stack_file))
    throw Error("-c takes the name of the file to write, not a folder");
  if (!options.force && std::filesystem::exists(std::filesystem::symlink_status(options.stack_file)))
    throw Error(name + " is there already\n  hint: pass --force to replace it, or name another file with -c");
}

StackFile load(const Options& options, const std::string& text) {
  return read_stack_file(parse_document(options.stack_file, text), options.stack_file);
}

Draft survey_stack(const Options& options, const std::string& stack, Interrupt& interrupt) {
  const StackFile file = load(options, stack + "tools: {none: {backend: GET /}}\n");
  Loop loop;
  Probe probe(loop, file, given_answers(options));
  Draft draft;
  const auto fill = [&]() -> Task<> { draft = co_await survey(probe, options); };
  Task<> work = fill();
  if (!loop.run(finishes_before(loop, work, interrupt))) throw Error(std::string(kInterrupted));
  work.result();
  return draft;
}

bool has_only_unproven_writes(const Draft& draft) {
  bool has_write = false;
  for (const ToolDraft& tool : draft.tools) {
    if (!tool.left_out.empty()) continue;
    if (tool.effect == Effect::read && tool.carries_token) return false;
    has_write |= tool.effect != Effect::read;
  }
  return has_write;
}

/// Does what `run` does before its first scenario.
void verify(const StackFile& stack, bool allow_writes, Interrupt& interrupt) {
  RunOptions options;
  options.allow_writes = allow_writes;
  options.real_time = true;
  const std::vector<Scenario> scenarios = load_catalog(check_names());
  RunShared shared{stack, options, interrupt};
  pass_safety_gate(shared, plan_jobs(stack, scenarios, options));
  if (interrupt.raised()) throw Error(std::string(kInterrupted));
}

}  // namespace

Written write_stack_file(const Options& options, Interrupt& interrupt) {
  require_room(options);
  const std::string stack = stack_text(options, SecretForm::from_environment);
  const Pairs secrets = secrets_in(options.env);
  for (const auto& [name, value] : secrets) setenv(name.c_str(), value.c_str(), 1);
  // The command starts there.
  std::error_code failure;
  std::filesystem::create_directories(folder_of(options), failure);
  if (failure) throw Error(printable("cannot create " + folder_of(options).string() + ": " + failure.message()));

  Written written;
  written.draft = survey_stack(options, stack, interrupt);
  written.needs_allow_writes = has_only_unproven_writes(written.draft);
  const auto verified = [&](SecretForm form) {
    std::string text = "# Written by \"faultdrill init\".\n" + stack_text(options, form) + draft_text(written.draft);
    verify(load(options, text), written.needs_allow_writes, interrupt);
    return text;
  };
  std::string text;
  try {
    text = verified(SecretForm::made_up);
  } catch (const StackDown&) {
    if (secrets.empty()) throw;
    text = verified(SecretForm::from_environment);
  }
  for (const Pair& secret : secrets) {
    if (contains(text, "{{env." + secret.name + "}}")) written.to_export.push_back(secret.name);
  }
  require_room(options);
  write_file(options.stack_file, text);
  return written;
}

}  // namespace faultdrill::init
