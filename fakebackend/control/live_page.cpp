#include "fakebackend/control/live_page.hpp"

#include <map>

#include "fakebackend/control/rejection.hpp"

namespace faultdrill::control {

HttpMessage page_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kFiles{
#include "live_page.inc"
  };
  const auto file = kFiles.find(name);
  if (file == kFiles.end()) throw Rejection(404, "the live page has no such file");
  const std::string type = name.ends_with(".js") ? "javascript" : std::string(name.substr(name.rfind('.') + 1));
  return {.status = 200, .headers = {{"Content-Type", "text/" + type}}, .body = std::string(file->second)};
}

}  // namespace faultdrill::control
