#pragma once

#include "assertions/judge.hpp"
#include "fakebackend/control/access.hpp"
#include "fakebackend/control/sessions.hpp"
#include "runner/interrupt.hpp"

namespace faultdrill {

struct ServeOptions {
  control::Sessions::Options backend;
  control::Access control;
  /// The body of a verdict. It is called off the loop's thread.
  std::function<std::string(Judgement)> report;
  std::function<void(std::string_view)> on_trouble;
  std::function<void(const Address& backend, const Address& control)> on_listening;
};

/// Runs the fake backend and its control API until the interrupt. Throws Error.
control::Totals serve(const ServeOptions& options, Interrupt& interrupt);

}  // namespace faultdrill
