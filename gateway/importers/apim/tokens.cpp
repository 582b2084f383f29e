#include "gateway/importers/apim/tokens.hpp"

#include <fmt/format.h>

#include "common/base/names.hpp"

namespace faultdrill::gateway::apim {
namespace {

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// Reads a token from the start of `rest`, which is not empty.
Tokens::Token read_token(std::string_view& rest) {
  using Kind = Tokens::Kind;
  Tokens::Token token{Kind::sign};
  size_t length = 1;
  if (rest.front() == '"') {
    for (token.kind = Kind::text; length < rest.size() && rest[length] != '"'; ++length)
      token.text += rest[rest[length] == '\\' && length + 1 < rest.size() ? ++length : length];
    rest.remove_prefix(std::min(length + 1, rest.size()));
    return token;
  }
  if (is_word_letter(rest.front())) {
    token.kind = is_digit(rest.front()) ? Kind::number : Kind::word;
    length = std::ranges::find_if_not(rest, is_word_letter) - rest.begin();
  } else if (std::ranges::count(name_list("&&", "||", "==", "!=", "<=", ">=", "??", "?."), rest.substr(0, 2)) > 0) {
    length = 2;
  }
  token.text = rest.substr(0, length);
  rest.remove_prefix(length);
  return token;
}

}  // namespace

Tokens::Tokens(const Node& value) : start_(value.where) {
  constexpr size_t kMostTokens = 2000;
  const auto offset_of = [&](std::string_view rest) { return static_cast<size_t>(rest.data() - value.text.data()); };
  for (std::string_view rest = trim(std::string_view(value.text).substr(1)); !rest.empty(); rest = trim(rest)) {
    if (all_.size() == kMostTokens) value.fail(fmt::format("this expression has more than {} parts", kMostTokens));
    const size_t offset = offset_of(rest);
    all_.emplace_back(read_token(rest)).offset = offset;
  }
  all_.push_back({Kind::end, "", value.text.size()});
}

bool Tokens::sees(std::string_view text, size_t ahead) const {
  return peek(ahead).kind != Kind::text && peek(ahead).text == text;
}

Tokens::Token Tokens::take() {
  Token token = peek();
  ++next_;
  return token;
}

bool Tokens::takes(std::string_view text) {
  const bool is_there = sees(text);
  if (is_there) ++next_;
  return is_there;
}

void Tokens::expect(std::string_view text) {
  if (!takes(text)) fail_as_unexpected(fmt::format("expected {}", text));
}

void Tokens::fail_as_unexpected(std::string_view hint) const {
  here().fail(peek().kind == Kind::end ? "the expression ends too soon"
                                       : fmt::format("\"{}\" is not understood here", peek().text),
              hint);
}

}  // namespace faultdrill::gateway::apim
