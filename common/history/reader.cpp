#include "common/history/reader.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <fstream>

#include "common/base/error.hpp"
#include "common/base/files.hpp"
#include "common/config/document.hpp"

namespace faultdrill {
namespace {

constexpr size_t kLongestLine = 16 << 20;
constexpr size_t kReadAhead = 64 << 10;

template <typename Value>
bool read_value(simdjson::dom::element element, Value& value) {
  if constexpr (std::is_same_v<Value, std::string_view> || std::is_same_v<Value, bool>) {
    return element.get(value) == simdjson::SUCCESS;
  } else if constexpr (NamedEnum<Value>) {
    std::string_view name;
    const auto known = read_value(element, name) ? enum_named<Value>(name) : std::nullopt;
    value = known.value_or(Value{});
    return known.has_value();
  } else {
    int64_t number = 0;
    if (element.get(number) != simdjson::SUCCESS) return false;
    value = static_cast<Value>(number);
    if constexpr (std::is_same_v<Value, Duration>) {
      return number >= 0 && value <= kForever;
    } else {
      return std::in_range<Value>(number);
    }
  }
}

class HistoryReader {
 public:
  explicit HistoryReader(std::filesystem::path path, size_t bytes = SIZE_MAX)
      : path_(std::move(path)), bytes_left_(bytes) {
    file_.rdbuf()->pubsetbuf(read_ahead_.get(), kReadAhead);
    file_.open(path_, std::ios::binary);
  }

  RunInfo read_info() {
    if (!next_line()) throw Error(printable(path_.string()) + " is empty, so it is not a history");
    if (contains(line_, "\r{")) fail("its lines end in CR alone; save it with LF or CRLF");
    if (line_ == "{" || line_.starts_with('['))
      fail("a history has one JSON object on each line; if this one was reformatted, jq -c undoes that");
    return read_run_info(parse_document(path_.string(), std::string(number_ - 1, '\n').append(line_)));
  }

  History read() {
    History history(read_info());
    while (next_line()) {
      simdjson::dom::object object;
      if (parser_.parse(line_.data(), line_.size(), false).get(object) != simdjson::SUCCESS) {
        if (file_.eof() && !history.end()) break;
        fail("this line is not a JSON object");
      }
      if (history.end()) fail("a line follows the end of the history; give each history as a file of its own");
      add_event(history, object, static_cast<const History::EventLists*>(nullptr));
    }
    return history;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error(printable(fmt::format("{}:{}: {}", path_.string(), number_, cause)));
  }

  [[noreturn]] void fail_on_value(std::string_view name) const { fail(fmt::format("\"{}\" has a bad value", name)); }

  bool next_line() {
    for (line_ = {}; line_.empty() && !file_.eof() && bytes_left_ > 0;) {
      ++number_;
      file_.getline(buffer_.get(), kLongestLine);
      if (file_.bad() || !file_.is_open()) fail_on_file("read", path_);
      if (file_.fail() && !file_.eof())
        fail(fmt::format("this line is longer than the limit of {} MB", kLongestLine >> 20));
      bytes_left_ -= std::min<size_t>(bytes_left_, file_.gcount());
      line_ = trim({buffer_.get(), static_cast<size_t>(file_.gcount()) - (file_.eof() ? 0 : 1)});
    }
    return !line_.empty();
  }

  template <typename... Kinds>
  void add_event(History& history, simdjson::dom::object object, const History::Lists<Kinds...>* /*tag*/) {
    std::string_view kind;
    if (object["event"].get(kind) != simdjson::SUCCESS) fail("this line has no \"event\"");
    if (!((kind == Kinds::kName && (add<Kinds>(history, object), true)) || ...)) {
      fail(fmt::format("unknown event \"{}\"", shortened(kind, 40)));
    }
  }

  template <typename Kind>
  void add(History& history, simdjson::dom::object object) {
    Kind event;
    event.line = number_;
    for (const auto member : object) {
      // Inline, each comparison is with a constant.
      const auto read_if_named = [&](std::string_view name, auto& value) __attribute__((always_inline)) {
        if (name == member.key && !read_value(member.value, value)) fail_on_value(name);
      };
      read_if_named("t", event.t);
      event.fields(read_if_named);
    }
    if (event.t < history.last_time()) fail("time runs backwards here");
    if (!fits(history, event))
      fail("this event's id, or one that it refers to, is out of order; lines are missing or moved");
    history.add(event);
  }

  // The index relies on these: ids count up from 1, and an event refers only to earlier ones.
  template <typename Kind>
  static bool exists(const History& history, Id id) {
    return id >= 1 && id <= history.all<Kind>().size();
  }
  template <typename Kind>
  static bool is_next(const History& history, const Kind& event) {
    return event.id == history.all<Kind>().size() + 1;
  }
  static bool fits(const History& /*history*/, const Event& /*event*/) { return true; }
  static bool fits(const History& all, const IntentMade& event) {
    return is_next(all, event) && all.find_tool(event.tool);
  }
  static bool fits(const History& all, const CallSent& event) {
    return is_next(all, event) && exists<IntentMade>(all, event.intent);
  }
  static bool fits(const History& all, const CallEnded& event) { return exists<CallSent>(all, event.call); }
  static bool fits(const History& all, const TurnEnded& event) { return exists<IntentMade>(all, event.intent); }
  static bool fits(const History& all, const RequestArrived& event) {
    return is_next(all, event) && (event.intent == 0 || exists<IntentMade>(all, event.intent));
  }
  static bool fits(const History& all, const ResponseEnded& event) {
    return exists<RequestArrived>(all, event.request);
  }
  static bool fits(const History& all, const UpstreamDoubted& event) {
    return exists<RequestArrived>(all, event.request);
  }
  static bool fits(const History& all, const Committed& event) { return exists<RequestArrived>(all, event.request); }

  std::filesystem::path path_;
  std::unique_ptr<char[]> read_ahead_ = std::make_unique_for_overwrite<char[]>(kReadAhead);
  std::ifstream file_;
  size_t bytes_left_;
  // A vector would clear 16 MB for each file.
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kLongestLine + simdjson::SIMDJSON_PADDING);
  std::string_view line_;
  uint32_t number_ = 0;
  simdjson::dom::parser parser_;
};

}  // namespace

History read_history(const std::filesystem::path& path, size_t bytes) { return HistoryReader(path, bytes).read(); }

RunInfo read_history_info(const std::filesystem::path& path) { return HistoryReader(path).read_info(); }

}  // namespace faultdrill
