#include "runner/plan.hpp"

#include <fmt/format.h>

#include <set>

#include "assertions/checks.hpp"
#include "runner/replay.hpp"

namespace faultdrill {
namespace {

bool is_wanted(const std::vector<std::string>& wanted, const std::string& name) {
  return wanted.empty() || std::ranges::count(wanted, name) > 0;
}

std::vector<KnownFailure> known_failures(const StackFile& stack) {
  const auto require_among = [](const Node& node, const std::string& name, const std::vector<std::string>& names) {
    if (!is_wanted(names, name)) node.fail("there is no such " + node.key, suggestion(name, names));
  };
  std::vector<KnownFailure> all;
  for (const Node& node : stack.known) {
    const KnownFailure& known = all.emplace_back(read_known_failure(node));
    require_among(*node.find("check"), known.check, check_names());
    require_among(*node.find("tool"), known.tool, stack.tool_names());
  }
  return all;
}

RunInfo info_for(const StackFile& stack, const Scenario& scenario, const RunOptions& options) {
  RunInfo info{.scenario = scenario.name,
               .scenario_file = scenario.file,
               .stack_file = stack.path,
               .allow_writes = options.allow_writes,
               .seed = options.seed,
               .protocol = stack.stack.protocol,
               .figures = scenario.figures,
               .known = known_failures(stack)};
  info.model = stack.model;
  for (const auto& backend : stack.backend.backends) info.backends.push_back(backend.name);
  std::ranges::copy_if(scenario.checks, std::back_inserter(info.checks),
                       [&](const std::string& name) { return is_wanted(options.checks, name); });
  return info;
}

bool is_private(const Command& command) { return command.uses("dir") || command.uses("port"); }

/// Finds the tools that the job calls, and any phase that does not fit the stack.
void study_phases(Job& job, const StackFile& stack) {
  const ToolOptions& promiser = job.tool ? *job.tool : stack.tools.front();
  for (const PhasePlan& phase : job.scenario->outline(promiser.info.promises)) {
    select_tools(phase.faulted_tools, stack, job.tool);
    if (phase.backend && phase.backend->text != kFirstBackend &&
        std::ranges::count(job.info.backends, phase.backend->text) == 0) {
      phase.backend->fail(stack.path + " has no such backend", suggestion(phase.backend->text, job.info.backends));
    }
    if (phase.enable) {
      const auto commands = stack.kill_switches.find(promiser.info.name);
      if (commands == stack.kill_switches.end()) job.skipped = "kill_switch is not promised";
      job.needs_solitude =
          job.skipped.empty() && !(is_private(commands->second.disable) && is_private(commands->second.enable));
    }
    if (stack.stack.runs_for_each_prompt && phase.traffic && (phase.traffic->rate || phase.traffic->background))
      job.skipped = "a program that is started for each prompt cannot keep this scenario's pace";
    if (!phase.traffic || phase.traffic->tools.empty()) continue;
    const auto tools = select_tools(phase.traffic->tools, stack, job.tool);
    if (tools.empty()) job.skipped = "there is no tool of the kind that it calls";
    std::ranges::copy_if(tools, std::back_inserter(job.called),
                         [&](const ToolOptions* tool) { return std::ranges::count(job.called, tool) == 0; });
  }
}

std::string why_job_is_skipped(const Job& job) {
  if (job.called.empty()) return job.skipped.empty() ? "there is no tool of the kind that it calls" : job.skipped;
  std::string_view reason;
  const auto applies = [&](const std::string& name) {
    return std::ranges::any_of(job.called, [&](const ToolOptions* tool) {
      return (!job.tool || tool == job.tool) && (reason = why_skipped(*find_check(name), job.info, tool->info)).empty();
    });
  };
  if (std::ranges::none_of(job.info.checks, applies)) return std::string(reason);
  for (const std::string& need : job.scenario->needs) {
    if (!job.main_tool().info.promises.makes(need)) return need + " is not promised";
  }
  return job.skipped;
}

Job make_job(const StackFile& stack, const Scenario& scenario, const ToolOptions* tool, RunInfo info,
             const RunOptions& options) {
  Job job{.scenario = &scenario, .tool = tool, .info = std::move(info)};
  if (tool) {
    job.called = {tool};
    job.info.tool = tool->info.name;
  }
  if (tool || scenario.tools.empty()) study_phases(job, stack);
  if (options.replay) fit_to_recording(job, *options.replay, options.tools);
  if (scenario.plays_recording && !options.replay) job.skipped = "it plays a recording, so it needs faultdrill replay";
  for (const ToolOptions* called : job.called) job.info.tools.push_back(called->info);
  job.skipped = why_job_is_skipped(job);
  if (!tool && job.called.empty() && scenario.tools.size() == 1 && enum_named<Effect>(scenario.tools[0].text)) {
    job.skipped = "no tool has the effect " + scenario.tools[0].text;
  }
  return job;
}

/// Names are the user's text, so they may hold slashes, or differ only in letter case.
void name_history_files(std::vector<Job>& jobs, const std::filesystem::path& folder) {
  std::set<std::string> taken;
  for (Job& job : jobs) {
    std::string stem = history_stem(job.info);
    while (!taken.insert(lower(stem)).second) stem += "_";
    job.history_file = folder / (stem + ".jsonl");
  }
}

void require_known_tools(const StackFile& stack, const RunOptions& options) {
  for (const std::string& name : options.tools) {
    if (!is_wanted(stack.tool_names(), name)) {
      throw Error(
          printable(fmt::format("{} has no tool \"{}\"; {}", stack.path, name, suggestion(name, stack.tool_names()))));
    }
  }
}

}  // namespace

std::string history_stem(const RunInfo& info) {
  std::string stem = shortened(percent_encoded(info.scenario), 100);
  if (!info.tool.empty()) stem += "." + shortened(percent_encoded(info.tool), 100);
  return stem.empty() || stem.starts_with('.') ? "_" + stem : stem;
}

std::vector<Job> plan_jobs(const StackFile& stack, const std::vector<Scenario>& scenarios, const RunOptions& options) {
  require_known_tools(stack, options);
  std::vector<Job> jobs;
  for (const Scenario& scenario : scenarios) {
    const RunInfo info = info_for(stack, scenario, options);
    if (info.checks.empty()) continue;
    const auto tools = select_tools(scenario.tools, stack, nullptr);
    if (tools.empty()) jobs.push_back(make_job(stack, scenario, nullptr, info, options));
    for (const ToolOptions* tool : tools) {
      if (is_wanted(options.tools, tool->info.name)) jobs.push_back(make_job(stack, scenario, tool, info, options));
    }
  }
  if (jobs.empty()) throw Error("none of these scenarios has that check and tool; \"faultdrill list\" shows which do");
  if (!options.out.empty()) name_history_files(jobs, options.out);
  return jobs;
}

std::vector<Job> plan_steered_jobs(const StackFile& stack, const std::vector<Scenario>& scenarios,
                                   const RunOptions& options) {
  require_known_tools(stack, options);
  std::vector<const ToolOptions*> tools;
  for (const ToolOptions& tool : stack.tools) {
    if (is_wanted(options.tools, tool.info.name)) tools.push_back(&tool);
  }
  std::ranges::stable_sort(tools, {}, [](const ToolOptions* tool) { return tool->info.effect; });
  std::vector<Job> jobs;
  for (const ToolOptions* tool : tools) {
    for (const Scenario& scenario : scenarios) {
      Job& job = jobs.emplace_back(Job{&scenario, tool, {tool}, info_for(stack, scenario, options)});
      job.info.tool = tool->info.name;
      for (const ToolOptions* other : tools) job.info.tools.push_back(other->info);
    }
  }
  if (!options.out.empty()) name_history_files(jobs, options.out);
  return jobs;
}

}  // namespace faultdrill
