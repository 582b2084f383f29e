#pragma once

#include "common/config/node.hpp"

namespace faultdrill::gateway {

/// A place in XML text, and the small pieces that can be read from it. Members throw located Errors.
class XmlCursor {
 public:
  explicit XmlCursor(std::shared_ptr<const Source> source) : source_(std::move(source)), rest_(source_->text) {}

  [[nodiscard]] Location here() const { return {source_, source_->text.size() - rest_.size()}; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool sees(std::string_view text) const { return rest_.starts_with(text); }
  bool takes(std::string_view text);
  /// It may come after space.
  void expect(std::string_view text);
  void skip_space();
  /// Space, comments and processing instructions.
  void skip_remarks();

  /// Fails past the limit.
  void count_element();

  std::string name();
  /// The text before `end`, which is passed too.
  std::string_view until(std::string_view end);
  /// One byte, or the character that an entity stands for. An `&` that begins no entity is itself.
  std::string letter();
  /// C# code in `@(...)` or `@{...}`, or nothing if none begins here.
  std::string code();

 private:
  void read_literal(std::string& code);

  std::shared_ptr<const Source> source_;
  std::string_view rest_;
  size_t elements_ = 0;
};

}  // namespace faultdrill::gateway
