#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "common/history/events.hpp"

namespace faultdrill {

/// Whether a header, parameter or variable with this name is taken to hold a secret.
bool is_secret_name(std::string_view name);

/// Keeps credentials out of histories and reports.
class Secrets {
 public:
  /// Its key is random, not seeded, and is never written down.
  Secrets();

  /// Tells equal texts from unequal ones within this run. Never 0.
  [[nodiscard]] Digest digest(std::string_view text) const;
  /// The same through HMAC-SHA-256, which gives nothing away.
  Digest digest_credentials(const std::string& credentials);

  /// A secret from the stack file or the environment, to be removed wherever it turns up.
  void add(std::string_view secret);
  /// A secret seen in a request. Only the most recent are remembered.
  void notice(std::string_view secret);

  /// The start of the text without known secrets and without the values of secret names.
  [[nodiscard]] std::string excerpt(std::string_view text, size_t limit) const;

 private:
  std::array<uint32_t, 8> key_{};
  std::vector<std::string> added_;
  std::deque<std::string> noticed_;
  std::string last_credentials_;
  Digest last_digest_ = 0;
};

}  // namespace faultdrill
