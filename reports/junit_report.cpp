#include "reports/junit_report.hpp"

#include <fmt/format.h>

#include "assertions/checks.hpp"
#include "reports/markup.hpp"
#include "reports/summary.hpp"
#include "reports/terminal_text.hpp"

namespace faultdrill {
namespace {

struct Case {
  std::string name;
  /// `failure`, `error`, `skipped`, or empty for a pass.
  std::string_view element;
  std::string_view type;
  std::string message;
  std::string details;
  Duration elapsed{};
};

std::string failure_details(const CheckReport::Entry& entry) {
  std::string out;
  for (const Finding& finding : entry.result->findings) {
    out += printable(place_of(entry, finding)) + "\n";
    for (const auto& [label, text] : statement_of(*entry.result, finding)) out += wrapped("  " + label + "  ", text);
    out += evidence_lines(finding.evidence, Style());
  }
  return out + wrapped("  fix       ", find_check(entry.result->name)->usual_fix) + "  rerun     " +
         printable(rerun_command(entry)) + "\n";
}

Case case_of(const Judgement& run, const CheckResult& result, bool tolerates_doubt) {
  const Standing standing = standing_of(result);
  Case made{.name = result.tool.empty() ? result.name : fmt::format("{} [{}]", result.name, result.tool),
            .element = standing == Standing::pass ? "" : "skipped",
            .type = name_of(standing),
            .message = result.summary,
            .elapsed = run.elapsed / static_cast<int>(run.checks.size())};
  if (result.verdict == Verdict::fail) made.details = failure_details({&run, &result});
  if (standing == Standing::fail) made.element = "failure";
  if (standing == Standing::known) made.message = fmt::format("known failure ({}): {}", result.known, result.summary);
  if (standing == Standing::inconclusive) {
    made.message = "inconclusive: " + result.summary;
    if (!tolerates_doubt) made.element = "error";
  }
  return made;
}

Case stopped_case(const std::string& name, const std::string& reason) {
  return {name, "error", "stopped", std::string(split(reason, '\n').front()), reason};
}

std::string case_xml(const Case& each, const std::string& suite) {
  std::string inside;
  if (each.element == "failure" || each.element == "error") {
    inside = fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", each.element, each.type, escaped(each.message),
                         escaped_lines(each.details));
  } else if (each.element == "skipped") {
    inside = fmt::format(R"(<skipped message="{}">{}</skipped>)", escaped(each.message), escaped_lines(each.details));
  } else {
    inside = fmt::format("<system-out>{}</system-out>", escaped(each.message));
  }
  return fmt::format(
      "    <testcase classname=\"faultdrill.{}\" name=\"{}\" time=\"{:.3f}\">\n      {}\n    </testcase>\n",
      escaped(suite), escaped(each.name), to_seconds(each.elapsed), inside);
}

std::string totals(const std::vector<Case>& cases, Duration elapsed) {
  const auto count = [&](std::string_view element) { return std::ranges::count(cases, element, &Case::element); };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", cases.size(),
                     count("failure"), count("error"), count("skipped"), to_seconds(elapsed));
}

}  // namespace

std::string junit_report(const Report& report, bool tolerates_doubt) {
  std::string properties;
  for (const auto& [name, value] : record_of(report))
    properties += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", lower(name), escaped(value));
  std::vector<Case> all;
  std::string suites;
  const auto add_suite = [&](const std::string& name, const std::vector<Case>& cases, Duration elapsed) {
    suites += fmt::format("  <testsuite name=\"{}\" {}>\n    <properties>\n{}    </properties>\n", escaped(name),
                          totals(cases, elapsed), properties);
    for (const Case& each : cases) suites += case_xml(all.emplace_back(each), name);
    suites += "  </testsuite>\n";
  };
  for (const ScenarioReport& scenario : report.scenarios()) {
    std::vector<Case> cases;
    for (const Judgement* run : scenario.runs) {
      if (was_stopped(*run)) cases.push_back(stopped_case(title_of(*run) + " runs to its end", run->reason));
      for (const CheckResult& result : run->checks) cases.push_back(case_of(*run, result, tolerates_doubt));
    }
    add_suite(scenario.name, cases, scenario.elapsed);
  }
  if (!report.error().empty()) {
    add_suite("run", {stopped_case("it can run", report.error())}, report.elapsed());
  } else if (report.verdict() == Verdict::inconclusive && !report.was_stopped() && !report.is_only_in_doubt()) {
    add_suite("run", {stopped_case("something is judged", "nothing was judged")}, report.elapsed());
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"faultdrill\" {}>\n{}</testsuites>\n",
      totals(all, report.elapsed()), suites);
}

}  // namespace faultdrill
