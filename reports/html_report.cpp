#include "reports/html_report.hpp"

#include <fmt/format.h>

#include "assertions/checks.hpp"
#include "reports/coverage.hpp"
#include "reports/html_charts.hpp"
#include "reports/markup.hpp"
#include "reports/summary.hpp"
#include "reports/tables.hpp"

// Each function gives markup, and escapes the plain text that it is given.
namespace faultdrill {
namespace {

const Pairs kFiles{
#include "report_style.inc"
};

std::string badge(Standing standing) { return fmt::format(R"(<span class="badge {0}">{0}</span>)", name_of(standing)); }

std::string run_id(const Report& report, const Judgement& run) {
  return fmt::format("run-{}", &run - report.runs().data() + 1);
}

std::string link_to(const Report& report, const Judgement& run, std::string_view text) {
  return fmt::format(R"(<a href="#{}">{}</a>)", run_id(report, run), escaped(text));
}

std::string section(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format("<section><h2>{}</h2>\n{}</section>\n", title, body);
}

std::string definitions(const Pairs& lines) {
  std::string out;
  for (const auto& [label, text] : lines) out += fmt::format("<dt>{}</dt><dd>{}</dd>", label, escaped(text));
  return "<dl>" + out + "</dl>\n";
}

std::string figure(const Table& table) {
  std::string out;
  for (const auto& row : table.rows) {
    out += "<tr>";
    for (const std::string& cell : row)
      out += fmt::format("<{0}>{1}</{0}>", &row == &table.rows.front() ? "th" : "td", escaped(cell));
    out += "</tr>\n";
  }
  return fmt::format("<h4>{}</h4><div class=\"wide\"><table>{}</table></div>\n", escaped(table.title), out);
}

/// Each event links to its pin in the timeline of that name.
std::string proof(const Evidence& evidence, std::string_view timeline) {
  std::string out;
  for (const Moment& moment : evidence) {
    const std::string text = escaped(moment.text);
    out +=
        fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", offset_of(moment, evidence), name_of(moment.lane),
                    moment.line == 0 ? text : fmt::format(R"(<a href="#{}">{}</a>)", pin_id(timeline, moment), text));
  }
  return "<table class=\"proof\">" + out + "</table>\n";
}

std::string warnings(const Report& report) {
  std::string out;
  for (const Stop& stop : stops_of(report)) {
    out += fmt::format("<aside><b>Stopped:</b> {}<pre>{}</pre></aside>\n", escaped(stop.scenarios),
                       escaped_lines(stop.reason));
  }
  for (const std::string& note : notes_of(report)) out += "<aside><b>Note:</b> " + escaped(note) + "</aside>\n";
  return out;
}

std::string findings(const Report& report) {
  std::string out;
  int number = 0;
  for (const CheckReport& check : report.failures()) {
    const CheckReport::Entry& entry = check.entries.front();
    const Finding& finding = entry.result->findings.front();
    const std::string id = fmt::format("finding-{}", ++number);
    std::vector<std::string> others;
    for (const auto& [run, result] : check.entries) {
      if (run != entry.run) others.push_back(link_to(report, *run, title_of(*run)));
    }
    out += fmt::format("<article id=\"{}\"><h3>{} {} <small>{}</small></h3>\n", id, badge(check.standing()), check.name,
                       link_to(report, *entry.run, place_of(entry, finding))) +
           definitions(statement_of(*entry.result, finding)) + timeline_svg(entry.run->chart, id, finding.evidence) +
           proof(finding.evidence, id) +
           fmt::format("<dl><dt>fix</dt><dd>{}</dd><dt>rerun</dt><dd><code>{}</code></dd>{}</dl></article>\n",
                       escaped(find_check(check.name)->usual_fix), escaped(rerun_command(entry)),
                       others.empty() ? "" : "<dt>also in</dt><dd>" + join(others, ", ") + "</dd>");
  }
  return out;
}

std::string check_row(Standing standing, const std::string& name_markup, std::string_view summary) {
  return fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", badge(standing), name_markup, escaped(summary));
}

std::string checks(const Report& report) {
  std::vector<CheckReport> worst_first = report.checks();
  std::ranges::stable_sort(worst_first, std::greater(), &CheckReport::standing);
  std::string out;
  for (const CheckReport& check : worst_first)
    out += check_row(check.standing(), link_to(report, *check.entries.front().run, check.name), summary_of(check));
  return out.empty() ? "" : "<table class=\"checks\">" + out + "</table>\n";
}

std::string run_body(const Judgement& run, const std::string& id) {
  constexpr size_t kFewestPlotted = 10;
  Evidence pinned;
  std::string rows;
  std::string proofs;
  for (const CheckResult& result : run.checks) {
    rows += check_row(standing_of(result), escaped(result.name + (run.info.tool.empty() ? " " + result.tool : "")),
                      result.summary);
    for (const Finding& finding : result.findings) {
      pinned.insert(pinned.end(), finding.evidence.begin(), finding.evidence.end());
      proofs += fmt::format("<h4>{} <small>{}, seen {}</small></h4>", result.name, escaped(finding.phase),
                            counted(finding.times, "time")) +
                definitions(statement_of(result, finding)) + proof(finding.evidence, id);
    }
  }
  size_t events = 0;
  for (const Chart::Bucket& bucket : run.chart.buckets) events += std::max(bucket.attempts, bucket.rejected);
  std::string out = timeline_svg(run.chart, id, pinned);
  if (events >= kFewestPlotted) out += load_svg(run.chart);
  out += "<table class=\"checks\">" + rows + "</table>\n" + proofs;
  for (const Table& table : figure_tables(run)) out += figure(table);
  return out;
}

std::string coverage(const Report& report) {
  if (!report.exploration()) return "";
  const Exploration& exploration = *report.exploration();
  std::string out = definitions(coverage_statement(exploration)) + figure({"Sequences", coverage_rows(exploration)});
  for (const FoundScenario& found : exploration.found)
    out += fmt::format("<h4>{}</h4><pre>{}</pre>\n", escaped(found.file), escaped_lines(found.text));
  return "<article>" + out + "</article>\n";
}

bool has_figures(const Judgement& run) { return !run.signals.empty() || !run.load.empty(); }

std::string scenarios(const Report& report) {
  if (report.runs().empty()) return "";
  std::vector<const Judgement*> runs;
  for (const Judgement& run : report.runs()) runs.push_back(&run);
  std::ranges::stable_sort(runs, std::greater(),
                           [](const Judgement* run) { return std::pair(standing_of(*run), has_figures(*run)); });
  std::string out =
      "<p class=\"hint\">Faults are shaded, and pins mark the events that prove a finding. A timeline gives busy "
      "stretches more room than idle ones. Point at a bar to see what it is.</p>\n";
  for (const Judgement* run : runs) {
    const std::string id = run_id(report, *run);
    const bool is_open = standing_of(*run) > Standing::pass || report.scenarios().size() == 1 || has_figures(*run);
    // The id is inside, since a browser opens the details around the target of a link.
    out += fmt::format(
        "<details{}><summary>{} <b>{}</b> {} <small>{}</small></summary>\n<div id=\"{}\">{}</div></details>\n",
        is_open ? " open" : "", badge(standing_of(*run)), escaped(run->info.scenario), escaped(run->info.tool),
        escaped(remark_on(*run)), id, run_body(*run, id));
  }
  return out;
}

}  // namespace

std::string html_report(const Report& report) {
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>faultdrill: {0}</title>
<style>{1}</style></head>
<body><header class="{0}"><h1>{0}</h1><p>{2}</p>{3}</header>
<main>{4}</main></body></html>
)",
                     name_of(report.verdict()), kFiles.front().value, counts_of(report), definitions(record_of(report)),
                     warnings(report) + section("Findings", findings(report)) + section("Checks", checks(report)) +
                         section("Coverage", coverage(report)) + section("Scenarios", scenarios(report)));
}

}  // namespace faultdrill
