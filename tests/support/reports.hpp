#pragma once

#include <memory>

#include "tests/support/drill.hpp"

namespace faultdrill::test {

/// A seeded run that writes every kind of report, and its histories, into a folder of its own.
struct Reported {
  Scratch files;
  Drill run;

  explicit Reported(const std::string& stack_text, std::vector<std::string> arguments = {});

  [[nodiscard]] std::string junit() const { return files.read("junit.xml"); }
  [[nodiscard]] std::string html() const { return files.read("report.html"); }
  [[nodiscard]] std::string markdown() const { return files.read("record.md"); }
};

/// The text of a stack file in examples/gateway.
std::string gateway_example(const std::string& name);

/// Text that would be markup in some format. It is safe inside double quotes in YAML.
inline constexpr std::string_view kMarkup = "<img src=x>]]>&amp;|**b**_i_`c`[l](http://example.com)";
/// A failing run with that, control characters and invalid UTF-8 in its names, bodies and reasons.
std::unique_ptr<Reported> hostile_run();

}  // namespace faultdrill::test
