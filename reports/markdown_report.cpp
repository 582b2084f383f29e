#include "reports/markdown_report.hpp"

#include <fmt/format.h>

#include "assertions/checks.hpp"
#include "reports/coverage.hpp"
#include "reports/summary.hpp"
#include "reports/tables.hpp"

namespace faultdrill {
namespace {

/// For the middle of a line, where only inline markup has a meaning.
std::string text(std::string_view raw) {
  const std::string safe = printable(raw);
  const auto is_word = [&](size_t place) {
    return place < safe.size() && std::isalnum(static_cast<unsigned char>(safe[place])) != 0;
  };
  std::string out;
  for (size_t place = 0; place < safe.size(); ++place) {
    const char letter = safe[place];
    const bool is_emphasis = letter == '_' && !(is_word(place - 1) && is_word(place + 1));
    const bool makes_link = safe.compare(place, 3, "://") == 0 || (letter == '.' && out.ends_with("www"));
    if (is_emphasis || makes_link || contains("\\`*[]|~#$", {&letter, 1})) out += '\\';
    // Not every renderer takes a backslash before these.
    out += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return out;
}

/// Each line is indented, which no text inside it can undo.
std::string code_block(std::string_view lines) {
  std::string out;
  for (const std::string_view line : split(lines, '\n')) out += "    " + printable(line) + "\n";
  return out + "\n";
}

std::string table(const Rows& rows) {
  std::string out;
  for (const auto& row : rows) {
    for (const std::string& cell : row) out += "| " + text(cell) + " ";
    out += "|\n";
    if (&row != &rows.front()) continue;
    for (size_t column = 0; column < row.size(); ++column) out += "|---";
    out += "|\n";
  }
  return out + "\n";
}

std::string list(const Pairs& lines) {
  std::string out;
  for (const auto& [label, value] : lines) out += fmt::format("- **{}:** {}\n", label, text(value));
  return out + "\n";
}

std::string markdown_section(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format("## {}\n\n{}", title, body);
}

std::string word(Standing standing) { return standing == Standing::fail ? "FAIL" : std::string(name_of(standing)); }

std::string markdown_warnings(const Report& report) {
  std::string out;
  for (const Stop& stop : stops_of(report))
    out += "Stopped: " + text(stop.scenarios) + "\n\n" + code_block(stop.reason);
  for (const std::string& note : notes_of(report)) out += "Note: " + text(note) + "\n\n";
  return out;
}

std::string markdown_checks(const Report& report) {
  Rows rows{{"verdict", "check", "what was seen"}};
  for (const CheckReport& check : report.checks())
    rows.push_back({word(check.standing()), check.name, summary_of(check)});
  return rows.size() == 1 ? "" : table(rows);
}

std::string failures(const Report& report) {
  std::string out;
  for (const CheckReport& check : report.failures()) {
    const CheckReport::Entry& entry = check.entries.front();
    const Finding& finding = entry.result->findings.front();
    Pairs lines = statement_of(*entry.result, finding);
    lines.insert(lines.begin(), {"where", place_of(entry, finding)});
    lines.push_back({"fix", std::string(find_check(check.name)->usual_fix)});
    Rows proof{{"after", "lane", "event"}};
    for (const Moment& moment : finding.evidence)
      proof.push_back({offset_of(moment, finding.evidence), std::string(name_of(moment.lane)), moment.text});
    out += fmt::format("### {} {}\n\n", word(check.standing()), check.name) + list(lines) + table(proof) +
           code_block(printable(rerun_command(entry)));
  }
  return out;
}

std::string markdown_coverage(const Report& report) {
  if (!report.exploration()) return "";
  std::string out = list(coverage_statement(*report.exploration())) + table(coverage_rows(*report.exploration()));
  for (const FoundScenario& found : report.exploration()->found)
    out += "### " + text(found.file) + "\n\n" + code_block(trim(found.text));
  return out;
}

std::string markdown_scenarios(const Report& report) {
  Rows rows{{"verdict", "scenario", "tool", "lasted", "remark"}};
  for (const Judgement& run : report.runs()) {
    const bool ran = run.end != RunEnd::skipped;
    rows.push_back(
        {word(standing_of(run)), run.info.scenario, run.info.tool, ran ? describe(run.simulated) : "", remark_on(run)});
  }
  return rows.size() == 1 ? "" : table(rows);
}

std::string figures(const Report& report) {
  std::string out;
  for (const Judgement& run : report.runs()) {
    const std::vector<Table> tables = figure_tables(run);
    if (!tables.empty()) out += "### " + text(title_of(run)) + "\n\n";
    for (const Table& each : tables) out += "**" + each.title + "**\n\n" + table(each.rows);
  }
  return out;
}

}  // namespace

std::string markdown_report(const Report& report) {
  const Rows sign_off{{"role", "name", "date", "signature"}, {"Run by", "", "", ""}, {"Approved by", "", "", ""}};
  return fmt::format("# faultdrill validation record: {}\n\n{}.\n\n", word(standing_of(report.verdict())),
                     counts_of(report)) +
         list(record_of(report)) + markdown_warnings(report) + markdown_section("Checks", markdown_checks(report)) +
         markdown_section("Findings", failures(report)) + markdown_section("Coverage", markdown_coverage(report)) +
         markdown_section("Scenarios", markdown_scenarios(report)) + markdown_section("Figures", figures(report)) +
         markdown_section("Sign-off", table(sign_off));
}

}  // namespace faultdrill
