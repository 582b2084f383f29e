#include "common/history/secrets.hpp"

#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <cstring>
#include <random>

#include "common/base/names.hpp"
#include "common/base/pattern.hpp"
#include "common/base/random.hpp"
#include "common/base/url.hpp"

namespace faultdrill {
namespace {

constexpr std::string_view kRedacted = "[redacted]";
// Removing a shorter text wherever it stands would garble the evidence.
constexpr size_t kShortestSecret = 6;
constexpr size_t kMostNoticed = 32;
constexpr size_t kLongestSecret = 8192;

/// Finds any of some words in one pass, in any letter case. Every request's headers and body go through it.
template <size_t kCount>
class WordFinder {
 public:
  constexpr explicit WordFinder(const std::array<std::string_view, kCount>& words) : words_(words) {
    for (const std::string_view word : words) seconds_[word[0] & 31] |= 1U << (word[1] & 31);
  }

  [[nodiscard]] bool found_in(std::string_view text) const {
    for (; text.size() > 1; text.remove_prefix(1)) {
      const auto is_here = [&](std::string_view word) {
        return equal_ignoring_case(text.substr(0, word.size()), word);
      };
      if ((seconds_[text[0] & 31] >> (text[1] & 31) & 1) != 0 && std::ranges::any_of(words_, is_here)) return true;
    }
    return false;
  }

 private:
  std::array<std::string_view, kCount> words_;
  /// By the low bits of a word's first letter, which are the same in both cases: a bit for its second letter.
  std::array<uint32_t, 32> seconds_{};
};

constexpr WordFinder kSecretWords(name_list("token", "secret", "passw", "pwd", "key", "auth", "cookie", "sig",
                                            "credential", "session", "assertion", "jwt"));
constexpr WordFinder kOtherSigns(name_list("bearer", "://"));
constexpr WordFinder kHarmlessWords(name_list("idempotency"));

const Pattern& named_secret() {
  // The name's rest, the separator, then a quoted value (also inside another JSON string) or a bare one.
  static const Pattern kPattern(
      R"((?:(?:token|secret|passw(?:or)?d|pwd|(?<!idempotency[-_])(?<!idempotency)key|authorization|auth|cookie|)"
      R"(signature|\bsig|credential|session[-_]?(?:id)?|assertion|jwt)s?\\?["']?\s{0,3}[:=]\s{0,3}|\bbearer\s)\K)"
      R"((?:(\\")[^"]*?(?=\\"|$)|(")(?:[^"\\]|\\.)*|(')[^']*|(?:(?:bearer|basic)\s)?[^\s"'&,;{}\[]+))"
      R"(|://[^/\s:@]*:\K[^/\s@]+(?=@))");
  return kPattern;
}

Digest narrowed(uint64_t hash) { return (hash >> 16) | 1; }

/// A header's value is a secret, and so are its parts: a token without `Bearer`, one cookie of several.
std::vector<std::string> forms_of(std::string_view secret) {
  std::vector<std::string> forms{std::string(secret), percent_encoded(secret)};
  for (const std::string_view cookie : split(secret, ';')) {
    const std::string_view word = trim(cookie).substr(trim(cookie).rfind(' ') + 1);
    forms.emplace_back(word);
    forms.emplace_back(word.substr(word.find('=') + 1));
  }
  std::erase_if(forms, [](const std::string& form) { return form.size() < kShortestSecret; });
  forms.erase(std::unique(forms.begin(), forms.end()), forms.end());
  return forms;
}

}  // namespace

bool is_secret_name(std::string_view name) { return kSecretWords.found_in(name) && !kHarmlessWords.found_in(name); }

Secrets::Secrets() {
  std::random_device entropy;
  std::ranges::generate(key_, std::ref(entropy));
}

Digest Secrets::digest(std::string_view text) const {
  return narrowed(Random(std::hash<std::string_view>()(text)).derive(uint64_t{key_[0]} << 32 | key_[1])());
}

Digest Secrets::digest_credentials(const std::string& credentials) {
  if (credentials.empty()) return 0;
  if (credentials != last_credentials_) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> mac{};
    HMAC(EVP_sha256(), key_.data(), sizeof key_, reinterpret_cast<const unsigned char*>(credentials.data()),
         credentials.size(), mac.data(), nullptr);
    std::memcpy(&last_digest_, mac.data(), sizeof last_digest_);
    last_credentials_ = credentials;
  }
  return narrowed(last_digest_);
}

void Secrets::add(std::string_view secret) {
  for (std::string& form : forms_of(secret)) {
    if (std::ranges::count(added_, form) == 0) added_.push_back(std::move(form));
  }
}

void Secrets::notice(std::string_view secret) {
  if (secret.size() > kLongestSecret || std::ranges::count(noticed_, secret) > 0) return;
  for (std::string& form : forms_of(secret)) noticed_.push_back(std::move(form));
  while (noticed_.size() > kMostNoticed) noticed_.pop_front();
}

std::string Secrets::excerpt(std::string_view text, size_t limit) const {
  // Secrets go before the cut, which could leave half of one.
  std::string clean(text.substr(0, limit + kLongestSecret));
  const auto remove = [&](const std::string& secret) { replace_all(clean, secret, kRedacted); };
  std::ranges::for_each(added_, remove);
  std::ranges::for_each(noticed_, remove);
  if (clean.size() > limit) clean = shortened(clean, limit);
  const bool may_hold_one =
      std::ranges::any_of(clean, [](char letter) { return letter == ':' || letter == '=' || letter == ' '; }) &&
      (kSecretWords.found_in(clean) || kOtherSigns.found_in(clean));
  return may_hold_one ? named_secret().replace(clean, "$1$2$3[redacted]") : clean;
}

}  // namespace faultdrill
