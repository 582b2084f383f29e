#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/pattern.hpp"
#include "common/base/text.hpp"
#include "common/config/leaf_example.hpp"

namespace faultdrill {
namespace {

constexpr size_t kLongestPattern = 2000;
constexpr size_t kLongestText = 1 << 16;

/// One character that a class such as `[^a-f]` or `\d` takes.
std::string member_of(std::string_view set) {
  try {
    const auto found = schema_pattern(set).search(
        "a1AbcdefghijklmnopqrstuvwxyzBCDEFGHIJKLMNOPQRSTUVWXYZ"
        "234567890_-.+:/@#$%&*=~!?,;|^'\"`()[]{}<>\\ \t\n");
    return found.empty() ? "" : found.front();
  } catch (const Error&) {
    return "a";
  }
}

class Sampler {
 public:
  Sampler(std::string_view pattern, size_t stretch) : rest_(pattern), stretch_(stretch) {}

  /// Reads to the end of the group, and gives its first alternative.
  std::string group() {
    std::string text;
    bool is_first = true;
    while (!rest_.empty() && !skip(")")) {
      if (skip("|")) {
        is_first = false;
        continue;
      }
      const std::string piece = atom();
      for (size_t left = repeats(); is_first && left > 0 && text.size() < kLongestText; --left) text += piece;
    }
    return text;
  }

 private:
  bool skip(std::string_view start) { return rest_.starts_with(start) && !take(start.size()).empty(); }

  std::string_view take(size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_through(char last) { return take(std::min(rest_.find(last), rest_.size()) + 1); }

  std::string atom() {
    if (skip("(?=") || skip("(?!") || skip("(?<=") || skip("(?<!")) return group().substr(0, 0);
    if (skip("(?<") || skip("(?P<")) return take_through('>').empty() ? "" : group();
    if (skip("(?:") || skip("(")) return group();
    if (skip("^") || skip("$")) return "";
    if (skip(".")) return "a";
    if (rest_.starts_with("\\p{")) return member_of(take_through('}'));
    if (rest_.starts_with('\\')) return member_of(take(2));
    if (!rest_.starts_with('[')) return std::string(take(1));
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != ']') end += rest_[end] == '\\' ? 2 : 1;
    return member_of(take(end + 1));
  }

  size_t repeats() {
    size_t least = 0;
    size_t most = kLongestText;
    if (rest_.size() > 1 && rest_[0] == '{' && is_digit(rest_[1])) {
      const std::string_view braces = take_through('}');
      const auto bounds = split(braces.substr(1, braces.size() - 2), ',');
      least = parse_number<size_t>(bounds.front()).value_or(0);
      most = parse_number<size_t>(bounds.back()).value_or(most);
    } else if (skip("+")) {
      least = 1;
    } else if (skip("?")) {
      most = 1;
    } else if (!skip("*")) {
      return 1;
    }
    skip("?");
    return std::min({least + stretch_, most, kLongestText});
  }

  std::string_view rest_;
  size_t stretch_;
};

}  // namespace

Pattern schema_pattern(std::string_view expression) {
  // JavaScript takes the last hyphen of [a-z0-9-_] as itself, and Boost refuses it.
  static const Pattern kHyphenAfterRange(R"((\[[^\]]*?(?:\w-\w|\\[wds]))-)");
  return Pattern("(?-i)" + kHyphenAfterRange.replace(std::string(expression), "$1\\\\-"));
}

std::string pattern_example(std::string_view pattern, size_t stretch) {
  return Sampler(pattern.substr(0, kLongestPattern), stretch).group();
}

}  // namespace faultdrill
