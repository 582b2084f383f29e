#include <fmt/format.h>

#include "fakebackend/control/status.hpp"

namespace faultdrill::control {
namespace {

std::string label_value(std::string_view text) {
  std::string value = printable(text);
  replace_all(value, "\\", "\\\\");
  replace_all(value, "\"", "\\\"");
  return value;
}

/// Gives the metric's full name.
std::string add_heading(std::string& out, std::string_view name, bool only_grows, std::string_view help) {
  std::string full = fmt::format("faultdrill_{}{}", name, only_grows ? "_total" : "");
  out += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", full, help, only_grows ? "counter" : "gauge");
  return full;
}

void add_by_route(std::string& out, const std::vector<Status>& sessions, const std::string& name,
                  size_t RouteStatus::* value) {
  for (const Status& status : sessions) {
    for (const RouteStatus& route : status.routes) {
      out += fmt::format("{}{{session=\"{}\",route=\"{}\"}} {}\n", name, status.session, label_value(route.name),
                         route.*value);
    }
  }
}

}  // namespace

std::string metrics_text(const std::vector<Status>& sessions) {
  std::string out;
  for (const CounterInfo& counter : kCounters) {
    const std::string name = add_heading(out, counter.name, counter.only_grows, counter.help);
    for (const Status& status : sessions)
      out += fmt::format("{}{{session=\"{}\"}} {}\n", name, status.session, status.counters.*counter.value);
  }
  add_by_route(out, sessions, add_heading(out, "route_requests", true, "Requests on one route."),
               &RouteStatus::requests);
  add_by_route(out, sessions, add_heading(out, "route_faults", true, "Faults on one route."), &RouteStatus::faults);
  return out;
}

}  // namespace faultdrill::control
