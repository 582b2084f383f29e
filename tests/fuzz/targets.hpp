#pragma once

#include <string_view>

namespace faultdrill::fuzz {

/// Gives the input to the parser of that name, and what it makes to the code that uses it. A refusal with an Error is
/// a right answer. Any other exception is a defect.
void run_target(std::string_view name, std::string_view input);

/// Throws std::logic_error.
void require(bool holds, const char* property);

void config(std::string_view input);
void recordings(std::string_view input);
void policies(std::string_view input);
void histories(std::string_view input);

void templates(std::string_view input);
void durations(std::string_view input);
void routes(std::string_view input);
void expressions(std::string_view input);

void sse(std::string_view input);
void mcp(std::string_view input);

}  // namespace faultdrill::fuzz
