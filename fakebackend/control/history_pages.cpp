#include "fakebackend/control/history_pages.hpp"

#include <fmt/format.h>

#include <fstream>

namespace faultdrill::control {
namespace {

/// A page of rare events ends here, so that no answer takes long.
constexpr size_t kMostScanned = 32 << 20;

// This process wrote the lines, so their form is known: the kind comes first, and a quote inside a text is escaped.
std::string_view kind_of(std::string_view line) {
  constexpr std::string_view kStart = R"({"event":")";
  if (!line.starts_with(kStart)) return {};
  line.remove_prefix(kStart.size());
  return line.substr(0, line.find('"'));
}

Id id_in(std::string_view line, std::string_view key) {
  Id id = 0;
  if (const size_t found = line.find(key); found != std::string_view::npos)
    std::from_chars(line.begin() + found + key.size(), line.end(), id);
  return id;
}

Id request_id(std::string_view line) { return kind_of(line) == RequestArrived::kName ? id_in(line, R"(,"id":)") : 0; }

class Lines {
 public:
  explicit Lines(const Snapshot& snapshot) : snapshot_(snapshot), file_(snapshot.file->path, std::ios::binary) {}

  /// To the first line that starts at the offset or later.
  void seek(size_t offset) {
    offset_ = std::min(std::max<size_t>(offset, 1) - 1, snapshot_.bytes);
    file_.seekg(static_cast<std::streamoff>(offset_));
    if (offset > 0) next();
  }

  bool next() {
    if (offset_ >= snapshot_.bytes) return false;
    if (!std::getline(file_, line_)) fail_on_file("read", snapshot_.file->path);
    offset_ += line_.size() + 1;
    return true;
  }

  [[nodiscard]] const std::string& line() const { return line_; }
  /// Where the next line starts.
  [[nodiscard]] size_t offset() const { return offset_; }

 private:
  const Snapshot& snapshot_;
  std::ifstream file_;
  std::string line_;
  size_t offset_ = 0;
};

/// Requests lie in the order of their ids.
std::string find_request(Lines& lines, Id wanted, size_t before) {
  for (size_t low = 0, high = before; low < high;) {
    const size_t middle = low + (high - low) / 2;
    lines.seek(middle);
    Id id = 0;
    while (id == 0 && lines.offset() < high && lines.next()) id = request_id(lines.line());
    if (id == wanted) return lines.line();
    if (id != 0 && id < wanted) {
      low = lines.offset();
    } else {
      high = middle;
    }
  }
  return "null";
}

/// `item_for` gives the JSON for the current line, or nothing.
std::string page_of(const Snapshot& snapshot, PageRange range, std::string_view name,
                    const std::function<std::string(const Lines&)>& item_for) {
  Lines lines(snapshot);
  lines.seek(range.from);
  const size_t stop = lines.offset() + kMostScanned;
  std::vector<std::string> items;
  while (items.size() < range.limit && lines.offset() < stop && lines.next()) {
    if (std::string item = item_for(lines); !item.empty()) items.push_back(std::move(item));
  }
  return fmt::format("{{\"history\":{},\"next\":{},\"more\":{},\"{}\":[\n{}\n]}}\n", snapshot.file->number,
                     lines.offset(), lines.offset() < snapshot.bytes, name, join(items, ",\n"));
}

}  // namespace

std::string history_page(const Snapshot& snapshot, PageRange range, const std::vector<std::string>& kinds) {
  return page_of(snapshot, range, "events", [&](const Lines& lines) {
    const std::string_view kind = kind_of(lines.line());
    return !kind.empty() && (kinds.empty() || std::ranges::count(kinds, kind) > 0) ? lines.line() : "";
  });
}

std::string ledger_page(const Snapshot& snapshot, PageRange range) {
  Lines earlier(snapshot);
  std::string request;
  return page_of(snapshot, range, "commits", [&](const Lines& lines) -> std::string {
    const std::string_view kind = kind_of(lines.line());
    if (kind == RequestArrived::kName) request = lines.line();
    if (kind != Committed::kName) return "";
    // Only a late commit, or the first of a page, is apart from its request.
    const Id wanted = id_in(lines.line(), R"(,"request":)");
    if (request_id(request) != wanted) request = find_request(earlier, wanted, lines.offset());
    return fmt::format(R"({{"commit":{},"request":{}}})", lines.line(), request);
  });
}

}  // namespace faultdrill::control
