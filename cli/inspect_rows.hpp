#pragma once

#include "runner/inspect/findings.hpp"

namespace faultdrill {

/// One line of `inspect`'s table, for one tool. The text is empty where there is nothing to say.
struct InspectRow {
  std::string label;
  std::string text;
  /// The text without its figures, which are never measured quite the same twice.
  std::string wording;
  std::vector<inspect::Estimate> figures;

  [[nodiscard]] bool is_like(const InspectRow& other) const;
};

/// The same labels for every tool.
std::vector<InspectRow> inspect_rows(const inspect::ToolFindings& findings);

}  // namespace faultdrill
