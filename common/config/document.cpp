#include "common/config/document.hpp"

#include <nlohmann/json.hpp>

#include "common/base/error.hpp"
#include "common/base/files.hpp"
#include "common/base/text.hpp"

namespace faultdrill {

std::shared_ptr<const Source> make_source(std::string name, std::string text) {
  if (text.find('\0') != std::string::npos) {
    throw Error(printable(name) + " holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  replace_all(text, "\r\n", "\n");
  replace_all(text, "\r", "\n");
  auto source = std::make_shared<const Source>(Source{std::move(name), std::move(text)});
  if (const size_t bad = find_invalid_utf8(source->text); bad != std::string::npos) {
    Location{source, bad}.fail("this byte is not UTF-8", "save the file as UTF-8");
  }
  return source;
}

Node parse_document(std::string name, std::string text) {
  const auto source = make_source(std::move(name), std::move(text));
  // yaml-cpp rejects some valid JSON, such as surrogate pairs.
  const bool is_json = lower(source->name).ends_with(".json") || Json::accept(source->text);
  return is_json ? parse_json_document(source) : parse_yaml_document(source);
}

Node load_document(const std::filesystem::path& path) {
  constexpr size_t kLargest = 16 << 20;
  return parse_document(path.string(), read_file(path, kLargest));
}

}  // namespace faultdrill
