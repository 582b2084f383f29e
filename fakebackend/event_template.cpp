#include "fakebackend/event_template.hpp"

#include <algorithm>

#include "common/base/names.hpp"

namespace faultdrill {
namespace {

Template read_data(const Node& node, const std::vector<std::string>& placeholders) {
  if (node.is_null()) node.fail("this is empty", "write text or JSON");
  Template data = node.is_scalar() ? Template::text(node) : Template::json(node);
  data.allow_only(placeholders);
  return data;
}

bool spells_out_event(const Node& node) {
  return node.find("data") && std::ranges::all_of(node.items, [](const Node& item) {
           return std::ranges::count(name_list("data", "event", "id", "retry"), item.key) > 0;
         });
}

/// A line break in a value must not end the event, so each line is a field of its own.
void append_field(std::string& event, std::string_view name, std::string value) {
  replace_all(value, "\r\n", "\n");
  replace_all(value, "\r", "\n");
  for (const std::string_view line : split(value, '\n')) event.append(name).append(": ").append(line) += '\n';
}

}  // namespace

EventTemplate EventTemplate::event(const Node& node, const std::vector<std::string>& placeholders) {
  EventTemplate event;
  if (!spells_out_event(node)) {
    event.data_ = read_data(node, placeholders);
    return event;
  }
  event.data_ = read_data(*node.find("data"), placeholders);
  for (const Node& field : node.items) {
    if (field.key != "data") event.fields_.push_back({field.key, read_data(field, placeholders)});
  }
  return event;
}

EventTemplate EventTemplate::chunk(const Node& node, const std::vector<std::string>& placeholders) {
  EventTemplate chunk;
  chunk.kind_ = node.is_scalar() ? Kind::text : Kind::json_line;
  chunk.data_ = read_data(node, placeholders);
  return chunk;
}

std::string EventTemplate::render(const Fillings& fillings) const {
  if (kind_ != Kind::event) return data_.render(fillings) + (kind_ == Kind::json_line ? "\n" : "");
  std::string event;
  for (const auto& [name, value] : fields_) append_field(event, name, value.render(fillings));
  append_field(event, "data", data_.render(fillings));
  return event += '\n';
}

std::string_view EventTemplate::content_type() const {
  if (kind_ == Kind::event) return "text/event-stream";
  return kind_ == Kind::json_line ? "application/x-ndjson" : "text/plain; charset=utf-8";
}

}  // namespace faultdrill
