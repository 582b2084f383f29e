#include "common/config/template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/text.hpp"
#include "common/base/url.hpp"
#include "common/config/values.hpp"

namespace faultdrill {
namespace {

using Escape = Template::Escape;
constexpr std::string_view kEnvironment = "env.";

// Anything else between double braces is some other language's, and stays as it is.
bool is_placeholder_name(std::string_view name) {
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
         std::ranges::all_of(name, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-';
         });
}

Location locate(const Node& scalar, std::string_view placeholder) {
  Location where = scalar.where;
  if (!where.source) return where;
  const size_t reach = 2 * scalar.text.size() + 1000;
  const size_t found = std::string_view(where.source->text).substr(where.offset, reach).find(placeholder);
  if (found != std::string_view::npos) where.offset += found;
  return where;
}

Escape shell_quoting_after(std::string_view literal, Escape quoting) {
  for (size_t position = 0; position < literal.size(); ++position) {
    const char letter = literal[position];
    if (letter == '\\' && quoting != Escape::shell_in_single) {
      ++position;
    } else if (letter == '\'' || letter == '"') {
      const Escape inside = letter == '"' ? Escape::shell_in_double : Escape::shell_in_single;
      if (quoting == Escape::shell || quoting == inside) quoting = quoting == inside ? Escape::shell : inside;
    }
  }
  return quoting;
}

void append_filling(std::string& out, const Filling& filling, Escape escape) {
  switch (escape) {
    case Escape::literal:
    case Escape::none:
      out += filling.text;
      return;
    case Escape::url:
      out += percent_encoded(filling.text);
      return;
    case Escape::json_string:
      append_json_escaped(out, filling.text);
      return;
    case Escape::json_value:
      if (filling.is_json) {
        out += filling.text;
      } else {
        append_json_escaped(out += '"', filling.text);
        out += '"';
      }
      return;
    case Escape::shell:
      out += shell_quoted(filling.text);
      return;
    case Escape::shell_in_single:
      out += "'" + shell_quoted(filling.text) + "'";
      return;
    case Escape::shell_in_double:
      out += '"' + shell_quoted(filling.text) + '"';
      return;
  }
}

}  // namespace

void Template::append_literal(std::string_view literal) {
  if (literal.empty()) return;
  if (parts_.empty() || parts_.back().escape != Escape::literal) parts_.push_back({"", Escape::literal});
  parts_.back().text += literal;
}

void Template::append_scalar(const Node& scalar, Escape escape) {
  const auto append_plain = [&](std::string_view plain) {
    std::string escaped;
    if (escape == Escape::json_string) append_json_escaped(escaped, plain);
    append_literal(escape == Escape::json_string ? escaped : plain);
  };
  constexpr size_t kLongestName = 200;
  const std::string text = read_text(scalar);
  std::string_view rest = text;
  for (size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const size_t length = rest.substr(open, kLongestName).find("}}");
    const std::string_view name = length == std::string_view::npos ? "" : trim(rest.substr(open + 2, length - 2));
    if (open > 0 && rest[open - 1] == '\\') {
      append_plain(rest.substr(0, open - 1));
      append_plain("{{");
      rest.remove_prefix(open + 2);
    } else if (is_placeholder_name(name)) {
      append_plain(rest.substr(0, open));
      parts_.push_back({std::string(name), escape, locate(scalar, rest.substr(open, length + 2))});
      rest.remove_prefix(open + length + 2);
    } else {
      append_plain(rest.substr(0, open + 1));
      rest.remove_prefix(open + 1);
    }
  }
  append_plain(rest);
}

void Template::append_json(const Node& node) {
  if (node.is_list() || node.is_map()) {
    append_literal(node.is_list() ? "[" : "{");
    for (const Node& item : node.items) {
      if (&item != node.items.data()) append_literal(",");
      if (node.is_map()) append_literal(dump_json(item.key) + ":");
      append_json(item);
    }
    append_literal(node.is_list() ? "]" : "}");
  } else if (const Json value = node.to_json(); !value.is_string()) {
    append_literal(value.is_number() ? node.text : dump_json(value));
  } else if (!sole_placeholder(node).empty()) {
    append_scalar(node, Escape::json_value);
  } else {
    append_literal("\"");
    append_scalar(node, Escape::json_string);
    append_literal("\"");
  }
}

Template Template::text(const Node& scalar) {
  Template result;
  result.append_scalar(scalar, Escape::none);
  return result;
}

Template Template::url_target(const Node& scalar) {
  Template result;
  result.append_scalar(scalar, Escape::url);
  return result;
}

Template Template::shell_line(const Node& scalar) {
  Template result = text(scalar);
  Escape quoting = Escape::shell;
  for (Part& part : result.parts_) {
    if (part.escape == Escape::literal) {
      quoting = shell_quoting_after(part.text, quoting);
    } else {
      part.escape = quoting;
    }
  }
  return result;
}

Template Template::json(const Node& tree) {
  Template result;
  result.append_json(tree);
  return result;
}

void Template::allow_only(const std::vector<std::string>& names) const {
  for (const Part& part : parts_) {
    const auto allows = [&](std::string_view name) {
      return name == part.text || (name.ends_with(".*") && part.text.starts_with(name.substr(0, name.size() - 1)));
    };
    if (part.escape == Escape::literal) continue;
    if (std::ranges::none_of(names, allows)) {
      part.where.fail(fmt::format("unknown placeholder {{{{{}}}}}", part.text), suggestion(part.text, names));
    }
    if (part.text.starts_with(kEnvironment) && !environment_filling(part.text)) {
      part.where.fail(fmt::format("the environment variable {} is not set", part.text.substr(kEnvironment.size())),
                      "export it first");
    }
  }
}

bool Template::uses(std::string_view name) const {
  return std::ranges::any_of(parts_,
                             [&](const Part& part) { return part.escape != Escape::literal && part.text == name; });
}

std::string Template::render(const Fillings& fillings) const {
  std::string out;
  for (const Part& part : parts_) {
    if (part.escape == Escape::literal) {
      out += part.text;
    } else {
      append_filling(out, fillings(part.text), part.escape);
    }
  }
  return out;
}

std::optional<Filling> environment_filling(std::string_view name) {
  if (!name.starts_with(kEnvironment)) return std::nullopt;
  const char* value = std::getenv(std::string(name.substr(kEnvironment.size())).c_str());
  return value ? std::optional(Filling{value}) : std::nullopt;
}

std::string sole_placeholder(const Node& node) {
  if (!node.is_scalar()) return "";
  const Template parsed = Template::text(node);
  return parsed.parts().size() == 1 && parsed.parts()[0].escape != Escape::literal ? parsed.parts()[0].text : "";
}

std::vector<HeaderTemplate> read_header_templates(const Node& map, const std::vector<std::string>& placeholders) {
  std::vector<HeaderTemplate> headers;
  for (const Node& value : map.items) {
    headers.push_back({read_header_name(value), Template::text(value)});
    headers.back().value.allow_only(placeholders);
  }
  return headers;
}

}  // namespace faultdrill
