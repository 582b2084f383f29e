#include "fakebackend/upstream/repeats.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "common/base/pattern.hpp"
#include "common/base/text.hpp"

namespace faultdrill {
namespace {

constexpr size_t kMostFields = 256;
constexpr size_t kLongestValue = 1024;
/// A shorter text turns up inside others by chance.
constexpr size_t kShortestEcho = 6;

const Pattern kRecordId("(^|/)(id|uuid)$");
const Pattern kAnyId("(^|[/_-])(id|uuid|ref|reference|location)$|(?-i)[a-z]I[dD]$");
/// These differ between two answers, or are equal, whatever became of the write.
const Pattern kNoiseName(
    "request.?id|trace|span|correlation|nonce|latency|took|duration|elapsed|time|date|created|updated|expire|remaining|"
    "[_/](at|ts|ms|now)$|(?-i)At$");
const Pattern kMoment(R"(\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d)");
const Pattern kDuplicateName("replay|duplicate|dedup");

/// The scalars of a JSON body by their paths, or else the whole text.
Pairs fields_of(const std::string& body) {
  const Json value = parse_json(body);
  if (!value.is_structured()) return {{"", body.substr(0, kLongestValue)}};
  Pairs fields;
  const Json flat = value.flatten();
  for (auto leaf = flat.begin(); leaf != flat.end() && fields.size() < kMostFields; ++leaf)
    fields.push_back({leaf.key(), json_text(*leaf).substr(0, kLongestValue)});
  return fields;
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// What a request says, with no name for a segment of its path.
Pairs words_of(const HttpMessage& request) {
  const bool is_form = request.has_content_type("urlencoded") && !request.body.starts_with('{');
  Pairs words = is_form ? parse_form(request.body) : fields_of(request.body);
  for (const std::string_view segment : split(path_of(request.target), '/'))
    words.push_back({"", percent_decoded(segment)});
  std::ranges::copy(parse_form(query_of(request.target)), std::back_inserter(words));
  std::ranges::copy(request.headers, std::back_inserter(words));
  // A key may hold a shorter word, and must go whole.
  std::ranges::sort(words, std::greater(), [](const Pair& word) { return word.value.size(); });
  return words;
}

std::string without_echoes(const Pair& field, const Pairs& words) {
  std::string own = field.value;
  for (const Pair& word : words) {
    if (word.value == field.value && (word.name.empty() || last_name(word.name) == last_name(field.name))) return "";
    if (word.value.size() >= kShortestEcho) replace_all(own, word.value, "");
  }
  return own;
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

bool has_replay_header(const HttpMessage& answer) {
  return std::ranges::any_of(answer.headers, [](const Pair& header) {
    return contains(lower(header.name), "replay") && (header.value == "1" || lower(header.value) == "true");
  });
}

}  // namespace

Repeats::Accepted Repeats::read(const HttpMessage& request, const HttpMessage& answer) {
  Pairs fields = find_value(answer.headers, "Content-Encoding") ? Pairs() : fields_of(answer.body);
  fields.push_back({"location", std::string(answer.header("Location"))});
  const Pairs words = words_of(request);
  Accepted accepted{.status = answer.status};
  for (const Pair& field : fields) {
    accepted.says_duplicate |= field.value == "true" && kDuplicateName.found_in(field.name);
    const bool could_count = has_digit(field.value) || (kAnyId.found_in(field.name) && !field.value.empty());
    if (could_count && !kNoiseName.found_in(std::string("/").append(last_name(field.name))) &&
        !kMoment.found_in(field.value))
      accepted.values[field.name] = {field.value, without_echoes(field, words)};
  }
  return accepted;
}

Repeats::Kind Repeats::compare(const Accepted& first, const Accepted& again, const Accepted* other) {
  bool same_record = again.says_duplicate || (first.status == 201 && again.status == 200);
  bool differs = false;
  for (const auto& [name, value] : first.values) {
    const auto repeated = again.values.find(name);
    if (repeated == again.values.end()) continue;
    if (repeated->second.text != value.text) {
      if (kAnyId.found_in(name)) return Kind::fresh;
      differs = true;
    } else if (other) {
      // It names this write only if another write got something else.
      const auto others = other->values.find(name);
      same_record |= !value.own.empty() && others != other->values.end() && others->second.own != value.own;
    } else {
      same_record |= kRecordId.found_in(name) && has_digit(value.own);
    }
  }
  if (differs == same_record) return Kind::unclear;
  return differs ? Kind::fresh : Kind::replay;
}

Repeats::Kind Repeats::classify(const std::string& route, const std::string& key, const HttpMessage& request,
                                const HttpMessage& answer) {
  LastTwo& last = by_route_[route];
  std::string name = route + "\n" + key;
  const Kept* first = by_route_and_key_.find(name);
  if (has_replay_header(answer)) return first || key.empty() ? Kind::replay : Kind::replay_of_unseen;
  if (key.empty()) return Kind::fresh;
  const auto accepted = std::make_shared<const Accepted>(read(request, answer));
  if (first) return compare(**first, *accepted, (last.latest == *first ? last.before_latest : last.latest).get());
  constexpr size_t kOverhead = 200;
  size_t bytes = kOverhead;
  for (const auto& [place, value] : accepted->values) bytes += place.size() + 2 * value.text.size() + kOverhead;
  last.before_latest = std::exchange(last.latest, by_route_and_key_.put(std::move(name), accepted, bytes, false));
  return Kind::fresh;
}

}  // namespace faultdrill
