#pragma once

#include <fmt/format.h>

#include "tests/support/drill.hpp"

namespace faultdrill::test {

/// `replay`, seeded.
inline Drill replay(const std::string& traffic, const std::string& stack, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"replay", traffic, "-c", stack, "--seed", "7"});
  return drill(more);
}

/// A line of a JSON-RPC log.
inline std::string logged_call(double second, int session, std::string_view tool, std::string_view arguments) {
  return fmt::format(R"({{"ts":{},"session":{},"method":"tools/call","params":{{"name":"{}","arguments":{}}}}})",
                     second, session, tool, arguments) +
         "\n";
}
inline std::string logged_get(double second, int session, std::string_view id) {
  return logged_call(second, session, "get_invoice", fmt::format(R"({{"id":"{}"}})", id));
}
inline std::string logged_send(double second, int session, std::string_view id) {
  return logged_call(second, session, "send_invoice", fmt::format(R"({{"id":"{}","to":"b@example.com"}})", id));
}

}  // namespace faultdrill::test
