#include "gateway/importers/policy_file.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "common/base/files.hpp"
#include "common/base/pattern.hpp"
#include "common/config/document.hpp"

namespace faultdrill::gateway {
namespace {

/// Windows tools write UTF-16, with a byte order mark.
std::string as_utf8(std::string bytes) {
  const bool is_little = bytes.starts_with("\xff\xfe");
  if (!is_little && !bytes.starts_with("\xfe\xff")) return bytes;
  const auto byte = [&](size_t place) { return static_cast<unsigned char>(bytes[place]); };
  std::u16string units;
  for (size_t place = 2; place + 1 < bytes.size(); place += 2)
    units += static_cast<char16_t>(is_little ? byte(place) | byte(place + 1) << 8 : byte(place) << 8 | byte(place + 1));
  return boost::locale::conv::utf_to_utf<char>(units);
}

/// .NET's configuration allows them. Strings and comments are matched so that they are kept.
std::string without_trailing_commas(const std::string& json) {
  static const Pattern kComma(
      R"re(("(?:[^"\\]++|\\.)*+"|//[^\n]*+|/\*.*?\*/)|,(?=(?:\s++|//[^\n]*+|/\*.*?\*/)*+[}\]]))re");
  return kComma.replace(json, "$1");
}

}  // namespace

const Node* PolicyFile::option(std::string_view name) const {
  const Node* value = options.find(name);
  return value && !value->is_null() ? value : nullptr;
}

PolicyFile Surroundings::load(const std::filesystem::path& path) {
  constexpr size_t kLargest = 16 << 20;
  files.push_back(path);
  const auto source = make_source(path.string(), as_utf8(read_file(path, kLargest)));
  PolicyFile file{path};
  const std::string_view text = trim(source->text);
  if (text.empty()) Location{source}.fail("this file is empty", "write {} for a policy that does nothing");
  if (text.starts_with('<') && !text.starts_with("<<")) {
    file.xml = parse_xml(source);
  } else {
    const bool is_json = lower(source->name).ends_with(".json");
    file.root = parse_document(source->name, is_json ? without_trailing_commas(source->text) : source->text);
  }
  return file;
}

}  // namespace faultdrill::gateway
