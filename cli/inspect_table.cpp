#include "cli/inspect_table.hpp"

#include <fmt/format.h>

#include <span>

#include "cli/inspect_rows.hpp"
#include "reports/terminal_text.hpp"

namespace faultdrill {
namespace {

constexpr size_t kColumnsInATable = 2;
constexpr size_t kToolsNamed = 2;

struct Column {
  std::vector<const ToolInfo*> tools;
  std::vector<InspectRow> rows;

  [[nodiscard]] std::string heading() const {
    std::vector<std::string> names;
    for (size_t place = 0; place < std::min(tools.size(), kToolsNamed); ++place)
      names.push_back(fmt::format("{} ({})", shortened(tools[place]->name, 40), name_of(tools[place]->effect)));
    if (tools.size() > kToolsNamed) names.push_back(fmt::format("{} more", tools.size() - kToolsNamed));
    return join(names, ", ");
  }
};

std::vector<Column> columns_for(const std::vector<inspect::ToolFindings>& tools) {
  std::vector<Column> columns;
  for (const inspect::ToolFindings& each : tools) {
    std::vector<InspectRow> rows = inspect_rows(each);
    auto alike = std::ranges::find_if(
        columns, [&](const Column& column) { return std::ranges::equal(column.rows, rows, &InspectRow::is_like); });
    if (alike == columns.end()) alike = columns.insert(alike, {{}, std::move(rows)});
    alike->tools.push_back(&each.tool);
  }
  return columns;
}

std::string table_of(std::span<const Column> columns) {
  Rows rows{{""}};
  for (const Column& column : columns) rows.front().push_back(column.heading());
  for (size_t line = 0; line < columns.front().rows.size(); ++line) {
    if (std::ranges::all_of(columns, [&](const Column& column) { return column.rows[line].text.empty(); })) continue;
    const InspectRow& first = columns.front().rows[line];
    std::vector<std::string>& row = rows.emplace_back(std::vector{first.label});
    for (const Column& column : columns) {
      const InspectRow& cell = column.rows[line];
      row.push_back(cell.text.empty() ? "-" : &cell != &first && cell.is_like(first) ? "the same" : cell.text);
    }
  }
  return table(rows, "");
}

}  // namespace

std::string inspect_table(const std::vector<inspect::ToolFindings>& tools) {
  const std::vector<Column> columns = columns_for(tools);
  std::vector<std::string> tables;
  for (size_t first = 0; first < columns.size(); first += kColumnsInATable)
    tables.push_back(table_of(std::span(columns).subspan(first, std::min(kColumnsInATable, columns.size() - first))));
  return join(tables, "\n");
}

}  // namespace faultdrill
