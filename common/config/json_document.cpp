#include <nlohmann/json.hpp>
#include <sstream>

#include "common/config/document.hpp"
#include "common/config/tree_builder.hpp"

namespace faultdrill {
namespace {

/// Receives nlohmann's SAX events. They carry no position, so it comes from how far the stream has been read.
class JsonEvents {
 public:
  explicit JsonEvents(std::shared_ptr<const Source> source) : source_(std::move(source)), input_(source_->text) {}

  Node parse() {
    Json::sax_parse(input_, this, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return builder_.take();
  }

  bool null() { return add({}); }
  bool boolean(bool value) { return add(scalar_node(value ? "true" : "false")); }
  bool number_integer(int64_t value) { return add(scalar_node(std::to_string(value))); }
  bool number_unsigned(uint64_t value) { return add(scalar_node(std::to_string(value))); }
  bool number_float(double /*value*/, const std::string& text) { return add(scalar_node(text)); }
  bool string(const std::string& text) { return add({.kind = Node::Kind::scalar, .text = text, .quoted = true}); }
  bool key(const std::string& text) { return string(text); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(Node::Kind::map); }
  bool start_array(size_t /*size*/) { return open(Node::Kind::list); }
  bool end_object() { return end_array(); }
  bool end_array() {
    token_start();
    builder_.close();
    return true;
  }
  [[nodiscard]] bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) const {
    const std::string message = error.what();
    const size_t detail = message.find(": ");
    Location{source_, position - 1}.fail("not valid JSON: " +
                                         message.substr(detail == std::string::npos ? 0 : detail + 2));
  }

 private:
  Location token_start() {
    const std::string& text = source_->text;
    size_t start = text.find_first_not_of(" \t\n,:", read_);
    while (start < text.size() && text[start] == '/') {
      const size_t comment_end = text[start + 1] == '/' ? text.find('\n', start) : text.find("*/", start + 2) + 2;
      start = text.find_first_not_of(" \t\n,:", comment_end);
    }
    read_ = static_cast<size_t>(input_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    return {source_, start};
  }
  bool add(Node node) {
    node.where = token_start();
    builder_.add(std::move(node));
    return true;
  }
  bool open(Node::Kind kind) {
    builder_.open(kind, token_start());
    return true;
  }

  std::shared_ptr<const Source> source_;
  std::istringstream input_;
  size_t read_ = 0;
  TreeBuilder builder_;
};

}  // namespace

Node parse_json_document(const std::shared_ptr<const Source>& source) { return JsonEvents(source).parse(); }

}  // namespace faultdrill
