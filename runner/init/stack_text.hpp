#pragma once

#include "runner/init/draft.hpp"
#include "runner/init/options.hpp"

// The start of the stack file, which comes from the command line.
namespace faultdrill::init {

/// What is written for a secret that `--env` gave.
enum class SecretForm : uint8_t { made_up, from_environment };

/// The keys `stack` and `backends`. Throws Error if the options do not say how to reach the stack or its backend.
std::string stack_text(const Options& options, SecretForm secrets);

/// From `--respond`.
Answers given_answers(const Options& options);

}  // namespace faultdrill::init
