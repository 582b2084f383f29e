#pragma once

#include <cstdio>

#include "cli/commands.hpp"
#include "reports/report.hpp"
#include "reports/terminal_text.hpp"

// What the commands share.
namespace faultdrill {

/// In place of a file's name.
inline constexpr std::string_view kStandardOutput = "-";

/// Colour on a terminal only, and not under NO_COLOR.
Style style_for(std::FILE* stream);
/// Throws Error if standard output cannot take it.
void print(std::string_view text);
/// A line on standard error.
void warn(std::string_view trouble);

/// Throws Error now if a report could not be written later, and leaves no earlier run's report to be mistaken for it.
void prepare_outputs(const OutputArguments& output);
/// Writes the report files, prints the report, and gives the exit code.
ExitCode deliver(const Report& report, const OutputArguments& output);

/// The names in lower case. Throws Error on one that is not a check.
std::vector<std::string> known_checks(const std::vector<std::string>& names);
uint64_t seed_or_random(std::optional<uint64_t> seed);

}  // namespace faultdrill
