#pragma once

#include "assertions/judge.hpp"
#include "assertions/trial.hpp"

namespace faultdrill::explore {

/// What makes two symptoms the same.
struct Cause {
  enum class Kind : uint8_t { failure, doubt, crash };

  Kind kind{};
  /// Empty for a crash.
  std::string check;
  /// What was expected and seen, without the particulars.
  std::string gist;

  auto operator<=>(const Cause&) const = default;
  /// Jitter, a busy machine or the cases before it can make a sound stack show it once.
  [[nodiscard]] bool may_be_chance() const;
};

/// One thing that went wrong.
struct Symptom {
  Cause cause;
  std::string observed;
  /// Where it began in the history.
  uint32_t line = 0;
};

/// Every finding and doubt; and last the crash, if the stack did not last.
std::vector<Symptom> symptoms_of(const Judgement& judgement);

/// What one case showed.
struct Observation {
  /// Those of its first call.
  size_t attempts = 0;
  /// Whether they carried its token, without which overlapping calls cannot be told apart.
  bool has_token = false;
  /// The longest wait that the stack chose before a retry.
  Duration own_wait{};
  /// Equal for two cases that the stack treated alike.
  std::string treatment;
  std::vector<Symptom> symptoms;

  [[nodiscard]] bool shows(const Cause& cause) const;
};

/// All but the symptoms.
Observation observe(const Trial& trial, const Call& call);

}  // namespace faultdrill::explore
