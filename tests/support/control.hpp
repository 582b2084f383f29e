#pragma once

#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "common/base/url.hpp"
#include "tests/support/program.hpp"

namespace faultdrill::test {

struct Fetched {
  /// 0 if no response came.
  int status = 0;
  std::string body;

  [[nodiscard]] Json json() const { return Json::parse(body); }
};

/// One request to a loopback port. `line` is as in `GET /status`.
Fetched fetch(uint16_t port, std::string_view line, const std::string& body = "", const Pairs& headers = {});
/// The port of the first URL in a text.
uint16_t port_in(std::string_view text);

/// `faultdrill serve`, with its control API.
class Controlled : public Served {
 public:
  explicit Controlled(std::string_view file, const std::vector<std::string>& options = {});

  [[nodiscard]] uint16_t control_port() const { return control_port_; }
  /// Throws unless the answer is a success.
  Json ask(std::string_view line, const std::string& body = "") const;
  [[nodiscard]] size_t counter(const std::string& name) const { return ask("GET /status")["counters"].at(name); }

 private:
  uint16_t control_port_ = 0;
};

}  // namespace faultdrill::test
