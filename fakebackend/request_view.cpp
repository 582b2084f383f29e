#include "fakebackend/request_view.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace faultdrill {
namespace {

Json form_as_json(std::string_view text) {
  Json fields = Json::object();
  for (auto& [name, value] : parse_form(text)) {
    Json& field = fields[name];
    if (field.is_string()) field = Json::array({field});
    (field.is_null() ? field : field.emplace_back()) = std::move(value);
  }
  return fields;
}

/// Removes the field at that dotted path, wherever the path starts.
void remove_field(Json& value, std::string_view path) {
  if (!value.is_structured()) return;
  if (value.is_object()) {
    value.erase(std::string(path));
    const size_t dot = path.find('.');
    const auto parent = dot == std::string_view::npos ? value.end() : value.find(path.substr(0, dot));
    if (parent != value.end()) remove_field(*parent, path.substr(dot + 1));
  }
  for (Json& item : value) remove_field(item, path);
}

std::string_view without_prefix(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

std::string without_volatile(Json value, const std::vector<std::string>& fields, std::string_view prefix) {
  for (const std::string& field : fields) remove_field(value, without_prefix(field, prefix));
  return dump_json(value);
}

bool names_the_caller(std::string_view name) {
  std::string plain = lower(name);
  std::erase_if(plain, [](char letter) { return letter == '-' || letter == '_'; });
  return plain == "authorization" || plain == "cookie" || plain == "key" || plain == "token" ||
         std::ranges::any_of(name_list("apikey", "subscriptionkey", "accesstoken", "authtoken", "apitoken"),
                             [&](std::string_view ending) { return plain.ends_with(ending); });
}

}  // namespace

RequestView::RequestView(const HttpMessage& request, RouteMatch match) : request_(request), match_(std::move(match)) {}
RequestView::~RequestView() = default;

const Json& RequestView::body() {
  if (!body_) {
    // JSON first, whatever the label: curl and urllib send it as a form unless told otherwise.
    body_ = std::make_unique<Json>(parse_json(request_.body));
    if (body_->is_discarded() && request_.has_content_type("x-www-form-urlencoded"))
      *body_ = form_as_json(request_.body);
  }
  return *body_;
}

std::string RequestView::idempotency_key() {
  const std::string& name = route().idempotency;
  if (name.empty()) return "";
  if (const std::string* header = find_value(request_.headers, without_prefix(name, "header."))) return *header;
  const std::string_view field = without_prefix(name, "body.");
  if (contains(request_.body, field.substr(field.rfind('.') + 1))) return json_text(json_at(body(), field));
  return std::string(value_or_empty(parse_form(query_of(request_.target)), without_prefix(name, "query.")));
}

std::string RequestView::even_body() {
  if (!body().is_discarded()) return without_volatile(body(), route().volatile_fields, "body.");
  std::string text = request_.body;
  // Clients draw a new multipart boundary each time that they encode.
  const std::string_view type = request_.header("Content-Type");
  if (const size_t found = lower(type).find("boundary="); found != std::string::npos) {
    std::string boundary(split(type.substr(type.find('=', found) + 1), ';').front());
    std::erase(boundary, '"');
    replace_all(text, boundary, "");
  }
  return text;
}

std::string RequestView::payload() {
  std::string text = percent_decoded(path_of(request_.target)).append(" ").append(request_.method);
  if (const std::string_view query = query_of(request_.target); !query.empty()) {
    const std::string kept = without_volatile(form_as_json(query), route().volatile_fields, "query.");
    if (kept != "{}") text.append("?").append(kept);
  }
  return request_.body.empty() ? text : text.append(" ").append(even_body());
}

Filling RequestView::filling(std::string_view name) {
  const std::string_view field = name.substr(name.find('.') + 1);
  if (name.starts_with("path.")) return {std::string(value_or_empty(parameters(), field))};
  if (name.starts_with("header.")) return {std::string(request_.header(field))};
  if (name.starts_with("query.")) return {std::string(value_or_empty(parse_form(query_of(request_.target)), field))};
  if (name == "body" && body().is_discarded()) return {request_.body};
  const Json& value = name == "body" ? body() : json_at(body(), field);
  return value.is_string() ? Filling{value.get<std::string>()} : Filling{dump_json(value), true};
}

std::string credentials_of(const HttpMessage& request, Secrets& secrets) {
  std::vector<std::string> found;
  const auto consider = [&](const Pair& pair) {
    if (!is_secret_name(pair.name)) return;
    secrets.notice(pair.value);
    // A signature differs with each request, although the caller is the same.
    if (names_the_caller(pair.name))
      found.push_back(lower(pair.name) + "=" + pair.value.substr(0, pair.value.find("Signature=")));
  };
  std::ranges::for_each(request.headers, consider);
  std::ranges::for_each(parse_form(query_of(request.target)), consider);
  std::ranges::sort(found);
  return found.empty() ? "" : join(found, "\n");
}

}  // namespace faultdrill
