#include "driver/meanings.hpp"

#include "common/history/markers.hpp"

namespace faultdrill {
namespace {

constexpr size_t kMostKnown = 64;

/// `kept` letters stay, as the token's kind.
void zero_token(std::string& text, std::string_view token, size_t kept) {
  for (size_t found = text.find(token); found != std::string::npos; found = text.find(token, found + token.size())) {
    for (size_t place = kept; place < token.size(); ++place) text[found + place] = token[place] == '-' ? '-' : '0';
  }
}

}  // namespace

Meaning Meanings::of(std::string_view result, bool is_flagged_as_success, const Tokens& tokens) {
  std::string text(result.substr(0, kMostMatched));
  zero_token(text, tokens.uuid, 2);
  zero_token(text, tokens.word, 2);
  zero_token(text, tokens.number, 1);
  zero_markers(text);
  auto& known = known_[is_flagged_as_success];
  if (const auto found = known.find(text); found != known.end()) return found->second;
  if (known.size() == kMostKnown) known.clear();
  return known[text] = read(text, is_flagged_as_success);
}

Meaning Meanings::read(std::string_view text, bool is_flagged_as_success) const {
  const bool says_failure = is_flagged_as_success && patterns_.failure.found_in(text);
  const bool failed = !is_flagged_as_success || says_failure;
  return {.says_failure = says_failure,
          .do_not_retry = failed && patterns_.do_not_retry.found_in(text),
          .unknown_outcome = patterns_.unknown_outcome.found_in(text),
          .fallback = is_flagged_as_success && patterns_.fallback.found_in(text),
          .stated_wait = failed ? stated_wait(text) : std::nullopt};
}

}  // namespace faultdrill
