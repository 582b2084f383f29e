#pragma once

#include "common/config/node.hpp"

namespace faultdrill::gateway::apim {

/// C# code as a row of tokens, and a place in it. Members throw located Errors.
class Tokens {
 public:
  enum class Kind : uint8_t { word, number, text, sign, end };
  struct Token {
    Kind kind{};
    std::string text;
    size_t offset = 0;
  };

  /// The value begins with `@`.
  explicit Tokens(const Node& value);

  [[nodiscard]] const Token& peek(size_t ahead = 0) const { return all_[std::min(next_ + ahead, all_.size() - 1)]; }
  /// Whether that word or sign is there.
  [[nodiscard]] bool sees(std::string_view text, size_t ahead = 0) const;
  [[nodiscard]] Location here() const { return {start_.source, start_.offset + peek().offset}; }
  Token take();
  bool takes(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void fail_as_unexpected(std::string_view hint) const;

 private:
  Location start_;
  std::vector<Token> all_;
  size_t next_ = 0;
};

}  // namespace faultdrill::gateway::apim
