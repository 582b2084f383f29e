#include "tests/support/control.hpp"

#include <httplib.h>

#include "common/base/pattern.hpp"
#include "common/base/text.hpp"

namespace faultdrill::test {

Fetched fetch(uint16_t port, std::string_view line, const std::string& body, const Pairs& headers) {
  httplib::Request request;
  request.method = line.substr(0, line.find(' '));
  request.path = line.substr(line.find(' ') + 1);
  request.body = body;
  for (const auto& [name, value] : headers) request.set_header(name, value);
  httplib::Client client("127.0.0.1", port);
  client.set_read_timeout(60);
  const httplib::Result result = client.send(request);
  return result ? Fetched{result->status, result->body} : Fetched{};
}

uint16_t port_in(std::string_view text) { return std::stoi(Pattern(R"(http://[\d.]+:(\d+))").search(text).at(1)); }

Controlled::Controlled(std::string_view file, const std::vector<std::string>& options) : Served(file, options) {
  const std::string out = process().out();
  control_port_ = port_in(out.substr(out.find("\ncontrol ")));
}

Json Controlled::ask(std::string_view line, const std::string& body) const {
  const Fetched answer = fetch(control_port_, line, body);
  if (answer.status / 100 != 2) throw std::runtime_error(std::string(line) + " failed: " + answer.body);
  return answer.json();
}

}  // namespace faultdrill::test
