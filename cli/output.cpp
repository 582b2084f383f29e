#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <functional>
#include <random>
#include <set>

#include "assertions/checks.hpp"
#include "common/base/error.hpp"
#include "common/base/files.hpp"
#include "reports/html_report.hpp"
#include "reports/json_report.hpp"
#include "reports/junit_report.hpp"
#include "reports/markdown_report.hpp"
#include "reports/terminal_report.hpp"

namespace faultdrill {
namespace {

struct ReportFile {
  std::string path;
  std::function<std::string(const Report&)> render;
};

bool tolerates_doubt(const OutputArguments& output) { return output.inconclusive == "warn"; }

std::vector<ReportFile> report_files(const OutputArguments& output) {
  const auto junit = [&output](const Report& report) { return junit_report(report, tolerates_doubt(output)); };
  std::vector<ReportFile> files{{output.json, json_report},
                                {output.junit, junit},
                                {output.html, html_report},
                                {output.markdown, markdown_report}};
  std::erase_if(files, [](const ReportFile& file) { return file.path.empty(); });
  std::set<std::filesystem::path> paths;
  for (const ReportFile& file : files) {
    if (!paths.insert(std::filesystem::absolute(file.path).lexically_normal()).second)
      throw Error(printable("two reports would go to " + file.path + "; give each a file of its own"));
  }
  return files;
}

ExitCode exit_code(const Report& report) {
  if (report.verdict() == Verdict::fail) return ExitCode::fail;
  if (!report.error().empty() || std::ranges::count(report.runs(), RunEnd::error, &Judgement::end) > 0)
    return ExitCode::could_not_run;
  return report.verdict() == Verdict::pass ? ExitCode::pass : ExitCode::inconclusive;
}

}  // namespace

Style style_for(std::FILE* stream) {
  const auto variable = [](const char* name) { return std::string_view(std::getenv(name) ? std::getenv(name) : ""); };
  return {isatty(fileno(stream)) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb"};
}

void print(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) fail_on_file("write to", "standard output");
}

void warn(std::string_view trouble) { fmt::print(stderr, "warning: {}\n", trouble); }

void prepare_outputs(const OutputArguments& output) {
  for (const ReportFile& file : report_files(output)) {
    if (file.path != kStandardOutput) write_file(file.path, "");
  }
}

ExitCode deliver(const Report& report, const OutputArguments& output) {
  const std::vector<ReportFile> files = report_files(output);
  const bool stdout_is_taken =
      std::ranges::any_of(files, [](const ReportFile& file) { return file.path == kStandardOutput; });
  if (!report.error().empty()) {
    fmt::print(stderr, "error: {}\n", report.error());
  } else if (stdout_is_taken) {
    fmt::print(stderr, "{}", terminal_report(report, style_for(stderr)));
  } else {
    print(terminal_report(report, style_for(stdout)));
  }
  for (const ReportFile& file : files) {
    if (file.path == kStandardOutput) {
      print(file.render(report));
    } else {
      write_file(file.path, file.render(report));
    }
  }
  if (!tolerates_doubt(output) || !report.is_only_in_doubt()) return exit_code(report);
  warn("the verdict is inconclusive, and --inconclusive warn lets it through");
  return ExitCode::pass;
}

std::vector<std::string> known_checks(const std::vector<std::string>& names) {
  std::vector<std::string> known;
  for (const std::string& name : names) {
    if (!find_check(known.emplace_back(lower(name))))
      throw Error(printable(fmt::format("there is no check \"{}\"; {}", name, suggestion(name, check_names()))));
  }
  return known;
}

uint64_t seed_or_random(std::optional<uint64_t> seed) { return seed ? *seed : std::random_device()() % 1'000'000; }

}  // namespace faultdrill
