#include "driver/recordings/json_stream.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

#include "driver/recordings/text_cursor.hpp"

namespace faultdrill::recordings {
namespace {

using Code = boost::system::error_code;
using Text = boost::json::string_view;

constexpr size_t kLongestPrefix = 200;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// Boost's parser gives even one string in parts, so nothing in the file need fit in memory.
struct Events {
  // NOLINTBEGIN(readability-identifier-naming): Boost's names
  static constexpr size_t max_object_size = SIZE_MAX;
  static constexpr size_t max_array_size = SIZE_MAX;
  static constexpr size_t max_key_size = SIZE_MAX;
  static constexpr size_t max_string_size = SIZE_MAX;
  // NOLINTEND(readability-identifier-naming)

  explicit Events(PieceBuilder& pieces) : builder(pieces) {}

  PieceBuilder& builder;
  Place place;
  std::string digits;

  // NOLINTBEGIN(readability-named-parameter)
  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }
  bool on_object_begin(Code&) const { return builder.open(Json::value_t::object, place), true; }
  bool on_array_begin(Code&) const { return builder.open(Json::value_t::array, place), true; }
  bool on_object_end(size_t, Code&) const { return builder.close(), true; }
  bool on_array_end(size_t, Code&) const { return builder.close(), true; }
  bool on_key_part(Text part, size_t, Code&) const { return builder.add_text(part), true; }
  bool on_key(Text part, size_t, Code&) const { return builder.add_text(part), builder.end_key(), true; }
  bool on_string_part(Text part, size_t, Code&) const { return builder.add_text(part), true; }
  bool on_string(Text part, size_t, Code&) const { return builder.add_text(part), builder.end_string(), true; }
  bool on_bool(bool value, Code&) { return add(value); }
  bool on_null(Code&) { return add(nullptr); }
  bool on_int64(int64_t value, Text, Code&) { return add(value); }
  bool on_uint64(uint64_t value, Text, Code&) { return add(value); }
  bool on_number_part(Text part, Code&) { return digits.append(part).size() < kLongestText; }
  // Boost's own value may be off in its last digit.
  bool on_double(double rough, Text part, Code&) {
    return add(parse_number<double>(digits.append(part)).value_or(rough));
  }
  // NOLINTEND(readability-named-parameter)

  bool add(Json value) {
    digits.clear();
    builder.add_scalar(std::move(value));
    return true;
  }
};

/// `[info]` and `{ level: 3 }` in a log's own text begin none.
bool begins_document(std::string_view text) {
  if (text[0] != '{' && text[0] != '[') return false;
  const std::string_view inside = trim(text.substr(1, kLongestPrefix));
  return inside.empty() || contains(text[0] == '{' ? "\"}" : "{[]", inside.substr(0, 1));
}

/// A line that belongs between documents: a blank one, a comma, or a field of server-sent events.
bool is_filler(std::string_view line) {
  return line.empty() || line == "," || line.ends_with("[DONE]") || line.starts_with("event:") ||
         line.starts_with("id:") || line.starts_with(':');
}

class JsonStream {
 public:
  JsonStream(const std::filesystem::path& path, std::function<void(const Piece&)> on_piece,
             std::function<void(Place)> on_bad_line)
      : cursor_(path),
        builder_(std::move(on_piece)),
        parser_(options(), builder_),
        on_bad_line_(std::move(on_bad_line)) {}

  void read() {
    while (!cursor_.ahead().empty()) read_line();
  }

 private:
  static boost::json::parse_options options() {
    boost::json::parse_options options;
    options.max_depth = 200;
    options.allow_trailing_commas = true;
    return options;
  }

  void read_line() {
    const Place start = cursor_.position().place;
    std::string prefix;
    bool has_json = false;
    for (std::string_view text = cursor_.ahead(); !text.empty(); text = cursor_.ahead()) {
      if (text.starts_with(kByteOrderMark)) {
        cursor_.advance(kByteOrderMark);
      } else if (begins_document(text)) {
        has_json = true;
        if (!read_document(prefix)) return skip_line();
        if (cursor_.position().place.column == 1) return;
      } else {
        cursor_.advance(text.substr(0, 1));
        if (text[0] == '\n') break;
        if (prefix.size() < kLongestPrefix) prefix += text[0];
      }
    }
    if (!has_json && !is_filler(trim(prefix))) on_bad_line_(start);
  }

  void skip_line() {
    for (std::string_view text = cursor_.ahead(); !text.empty(); text = cursor_.ahead()) {
      const size_t end = text.find('\n');
      cursor_.advance(end == std::string_view::npos ? text : text.substr(0, end + 1));
      if (end != std::string_view::npos) return;
    }
  }

  /// False for a broken line, with the cursor back at the document's start.
  bool read_document(const std::string& prefix) {
    // A line that was cut may swallow the next before the parser can tell.
    constexpr size_t kMostLinesOfBrokenRecord = 2;
    const TextCursor::Position start = cursor_.position();
    const std::string_view first_line = split(cursor_.ahead().substr(0, kLongestPrefix), '\n').front();
    const bool may_be_one_line = contains(first_line, "\"");
    builder_.begin_document(prefix);
    parser_.reset();
    size_t lines = 0;
    Code error;
    while (!error && !parser_.done()) lines += feed(error);
    if (!error) return true;
    const Place place = cursor_.position().place;
    if (!may_be_one_line || lines > kMostLinesOfBrokenRecord || builder_.was_split() || !cursor_.go_back_to(start)) {
      cursor_.fail(place, "this is not valid JSON: " + error.message(),
                   "mend the document, or export it again, whole and in UTF-8");
    }
    on_bad_line_(start.place);
    return false;
  }

  /// Parses up to the next brace or newline, so that the place of each object is known. Gives whether it ended a line
  /// that is not blank.
  bool feed(Code& error) {
    std::string_view text = cursor_.ahead();
    const auto* stop = std::ranges::find_if(text, [](char letter) { return letter == '{' || letter == '\n'; });
    text = text.substr(0, stop - text.begin() + 1);
    Place& place = parser_.handler().place = cursor_.position().place;
    const bool is_blank = place.column == 1 && trim(text).empty();
    place.column += text.size() - 1;
    text = text.substr(0, parser_.write_some(!text.empty(), text.data(), text.size(), error));
    cursor_.advance(text);
    if (builder_.is_overfull())
      cursor_.fail(place, "this record is past the limit of 64 MB in memory", "take it out of the recording");
    return text.ends_with('\n') && !is_blank;
  }

  TextCursor cursor_;
  PieceBuilder builder_;
  boost::json::basic_parser<Events> parser_;
  std::function<void(Place)> on_bad_line_;
};

}  // namespace

void stream_json(const std::filesystem::path& path, std::function<void(const Piece&)> on_piece,
                 std::function<void(Place)> on_bad_line) {
  JsonStream(path, std::move(on_piece), std::move(on_bad_line)).read();
}

}  // namespace faultdrill::recordings
