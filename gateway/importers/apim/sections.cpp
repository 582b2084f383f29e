#include "gateway/importers/apim/sections.hpp"

#include <fmt/format.h>

#include "common/base/files.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway::apim {
namespace {

size_t line_of(const Location& where) {
  return 1 + std::ranges::count(std::string_view(where.source->text).substr(0, where.offset), '\n');
}

class Expander {
 public:
  Expander(const PolicyFile& file, Surroundings& around, std::vector<std::string>& ignored)
      : file_(file), around_(around), ignored_(ignored) {
    if (const Node* given = file.option("ignore")) unwanted_ = read_texts(*given);
  }

  std::vector<XmlElement> expand(std::vector<XmlElement> elements, int depth) {
    constexpr int kDeepest = 100;
    std::vector<XmlElement> out;
    for (XmlElement& element : elements) {
      if (depth > kDeepest || ++count_ > kMostElements)
        element.where.fail(fmt::format("more than {} elements or {} levels", kMostElements, kDeepest),
                           "does a fragment include itself?");
      if (is_unwanted(element)) {
        ignored_.push_back(fmt::format("<{}> at line {}, as asked", element.name, line_of(element.where)));
        continue;
      }
      for (Node& attribute : element.attributes.items) fill(attribute);
      fill(element.text);
      const bool is_include = element.name == "include-fragment";
      element.children = expand(is_include ? fragment(element) : std::move(element.children), depth + 1);
      if (is_include || element.name == "fragment" || element.name == "policies") {
        std::ranges::move(element.children, std::back_inserter(out));
      } else {
        out.push_back(std::move(element));
      }
    }
    return out;
  }

 private:
  static constexpr size_t kMostElements = 20'000;

  [[nodiscard]] bool is_unwanted(const XmlElement& element) const {
    const bool is_own = element.where.source == file_.xml.front().where.source;
    return std::ranges::any_of(unwanted_, [&](const std::string& each) {
      return each == element.name || (is_own && is_digit(each[0]) && each == std::to_string(line_of(element.where)));
    });
  }

  void fill(Node& value) const {
    const Node* named = file_.option("named_values");
    if (!named) return;
    for (const Node& each : named->items) replace_all(value.text, "{{" + each.key + "}}", read_text(each));
  }

  std::vector<XmlElement> fragment(const XmlElement& include) {
    const std::string id = required(include.attributes, "fragment-id").text;
    const Node* given = setting(file_.options, {"fragments", id});
    const std::filesystem::path path =
        given ? around_.folder / read_text(*given) : file_.path.parent_path() / (percent_encoded(id) + ".xml");
    if (!may_exist(path)) {
      include.where.fail(fmt::format("the fragment \"{}\" is not in {}", id, path.string()),
                         fmt::format("name its file with {{file: FILE, fragments: {{{}: PATH}}}}, or {}", id,
                                     hint_to_ignore(include)));
    }
    PolicyFile loaded = around_.load(path);
    if (loaded.xml.empty()) include.where.fail(path.string() + " is not XML");
    return std::move(loaded.xml);
  }

  const PolicyFile& file_;
  Surroundings& around_;
  std::vector<std::string>& ignored_;
  std::vector<std::string> unwanted_;
  size_t count_ = 0;
};

}  // namespace

Sections read_sections(const PolicyFile& file, Surroundings& around, std::vector<std::string>& ignored) {
  Sections sections;
  const bool is_whole = !file.xml.empty() && file.xml.front().name == "policies";
  constexpr auto kNames = names_of(Section());
  for (XmlElement& element : Expander(file, around, ignored).expand(file.xml, 0)) {
    if (const auto section = enum_named<Section>(element.name)) {
      XmlElement& place = sections[static_cast<size_t>(*section)];
      if (place.where.source) element.where.fail(fmt::format("<{}> appears twice", element.name), "join them");
      place = std::move(element);
      continue;
    }
    const std::string near = nearest(element.name, {kNames.begin(), kNames.end()});
    if (const bool is_near = suggestion(element.name, {near}).starts_with("did you mean"); is_near || is_whole) {
      element.where.fail(fmt::format("<{}> is not a section", element.name),
                         is_near ? fmt::format("did you mean <{}>?", near)
                                 : "put it in <inbound>, <backend>, <outbound> or <on-error>");
    }
    // A policy copied from its section.
    const bool forwards = element.holds("forward-request") || element.holds("retry");
    sections[static_cast<size_t>(forwards ? Section::backend : Section::inbound)].children.push_back(
        std::move(element));
  }
  XmlElement& backend = sections[static_cast<size_t>(Section::backend)];
  if (!backend.where.source && backend.children.empty()) backend.children.push_back({"base"});
  return sections;
}

bool any_holds(const Sections& sections, std::string_view name) {
  return std::ranges::any_of(sections, [&](const XmlElement& section) { return section.holds(name); });
}

void for_each_element(const XmlElement& element, const std::function<void(const XmlElement&)>& visit) {
  visit(element);
  for (const XmlElement& child : element.children) for_each_element(child, visit);
}

std::string hint_to_ignore(const XmlElement& element) {
  return fmt::format("leave it out of the model with {{file: FILE, ignore: [{}]}}",
                     element.name == "when" ? std::to_string(line_of(element.where)) : element.name);
}

}  // namespace faultdrill::gateway::apim
