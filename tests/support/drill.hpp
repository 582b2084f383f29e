#pragma once

#include <map>
#include <ostream>

#include "tests/support/program.hpp"

namespace faultdrill::test {

/// What `faultdrill run` or `check` reported.
struct Drill : Finished {
  /// The JSON report.
  std::string json;
  std::string verdict;
  /// Each check's worst verdict, and its summary.
  std::map<std::string, std::string> verdicts;
  std::map<std::string, std::string> summaries;

  /// The checks that have that verdict.
  [[nodiscard]] std::vector<std::string> with(std::string_view wanted) const;
};

std::ostream& operator<<(std::ostream& stream, const Drill& drill);

/// Runs the program with `--json` added, and reads the report.
Drill drill(std::vector<std::string> arguments, const std::vector<std::string>& variables = {});
/// `run`, seeded, on a stack file in the source tree.
Drill drill_file(std::string_view stack_file, const std::vector<std::string>& arguments = {},
                 const std::vector<std::string>& variables = {});
/// `run`, seeded, on a stack file with this text.
Drill drill_text(std::string_view stack_text, const std::vector<std::string>& arguments = {});

/// The `tools` key with a read, get_invoice, and a write, send_invoice, which comes last.
inline const std::string kInvoiceTools = R"(tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
)";
/// A stack file for the embedded gateway. Both arguments are YAML in flow style.
std::string gateway_stack(std::string_view policy, std::string_view promises = "{}");

}  // namespace faultdrill::test
