#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "common/base/text.hpp"
#include "common/config/document.hpp"
#include "common/config/tree_builder.hpp"

namespace faultdrill {
namespace {

// yaml-cpp lets a quote that never closes swallow the rest of the file, or of the file up to the next quote.
void require_closed_quote(const Location& where) {
  const std::string_view text = std::string_view(where.source->text).substr(where.offset);
  if (!text.starts_with('"') && !text.starts_with('\'')) return;
  for (size_t position = 1; position < text.size(); ++position) {
    const bool is_escape = text[0] == '"' ? text[position] == '\\' : text.substr(position, 2) == "''";
    if (is_escape) {
      ++position;
    } else if (text[position] == text[0]) {
      const std::string_view rest = trim(text.substr(position + 1, text.find('\n', position) - position - 1));
      const bool ends_value = rest.empty() || contains(",]}#", rest.substr(0, 1));
      if (ends_value || !contains(text.substr(0, position), "\n")) return;
      break;
    }
  }
  where.fail("this quote is never closed");
}

std::string_view syntax_hint(const Location& where) {
  const std::string_view text = where.source->text;
  const size_t start = text.substr(0, where.offset).rfind('\n') + 1;
  const std::string_view line = text.substr(start, text.find('\n', start) - start);
  if (line.starts_with("```")) return "remove the Markdown fence around the text";
  if (contains(text.substr(0, start + line.size()), "\xc2\xa0"))
    return "there is a no-break space on or above this line; type a plain space in its place";
  if (contains(line, "\t")) return "indent with spaces, not tabs";
  if (contains(line, "{{") && !contains(line, "\"{{"))
    return "put a value with a placeholder in quotes: \"{{backend}}/v1\"";
  if (contains(line, "/{")) return "inside { } or [ ], put a route in quotes: \"GET /invoices/{id}\"";
  return "check the indentation, and put text that holds \": \" or brackets in quotes";
}

// yaml-cpp holds all that stands inside brackets, at 250 bytes for each, before it reports any of it.
void require_few_brackets(const std::shared_ptr<const Source>& source) {
  constexpr size_t kMost = 2'000'000;
  size_t count = 0;
  const auto past = std::ranges::find_if(
      source->text, [&](char letter) { return (letter == '[' || letter == '{' || letter == ',') && ++count > kMost; });
  if (past == source->text.end()) return;
  Location{source, static_cast<size_t>(past - source->text.begin())}.fail(
      "the file passes the limit of " + std::to_string(kMost) + " brackets and commas", "split it");
}

class YamlEvents : public YAML::EventHandler {
 public:
  explicit YamlEvents(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

  [[nodiscard]] Location at(const YAML::Mark& mark) const {
    return {source_, static_cast<size_t>(std::max(mark.pos, 0))};
  }
  Node take() { return builder_.take(); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ == 1) add({.where = at(mark)}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) at(mark).fail("this alias stands inside the value that it names");
    builder_.charge(target->second, at(mark));
    add(target->second, YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    require_closed_quote(at(mark));
    add({.kind = Node::Kind::scalar, .text = value, .quoted = tag != "?", .where = at(mark)}, anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  void require_first_document(const Location& where) const {
    if (documents_ > 1) where.fail("text follows the end of the document", "a file holds one YAML document");
  }
  void remember(const Node& node, YAML::anchor_t anchor) {
    if (anchor == YAML::NullAnchor) return;
    builder_.charge(node, node.where);
    anchors_[anchor] = node;
  }
  void add(Node node, YAML::anchor_t anchor) {
    require_first_document(node.where);
    remember(node, anchor);
    builder_.add(std::move(node));
  }
  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    require_first_document(at(mark));
    builder_.open(kind, at(mark));
    open_anchors_.push_back(anchor);
  }
  void close() {
    remember(builder_.close(), open_anchors_.back());
    open_anchors_.pop_back();
  }

  std::shared_ptr<const Source> source_;
  TreeBuilder builder_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::vector<YAML::anchor_t> open_anchors_;
  int documents_ = 0;
};

}  // namespace

Node parse_yaml_document(const std::shared_ptr<const Source>& source) {
  require_few_brackets(source);
  std::istringstream input(source->text);
  YamlEvents events(source);
  try {
    YAML::Parser parser(input);
    // A stray comma makes yaml-cpp report empty documents without end.
    constexpr int kMostEmptyDocuments = 8;
    for (int documents = 0; parser.HandleNextDocument(events); ++documents) {
      if (documents == kMostEmptyDocuments)
        Location{source}.fail("not valid YAML: text follows the end of the document");
    }
  } catch (const YAML::Exception& error) {
    const Location where = events.at(error.mark);
    where.fail("not valid YAML: " + error.msg, syntax_hint(where));
  }
  Node root = events.take();
  if (root.is_null()) root.where = {source};
  return root;
}

}  // namespace faultdrill
