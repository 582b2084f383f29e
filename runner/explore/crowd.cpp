#include "runner/explore/crowd.hpp"

namespace faultdrill::explore {
namespace {

constexpr size_t kMostAtOnce = 64;

}  // namespace

bool Crowd::is_disturbed() const {
  const size_t cases = marks_.intents.size();
  return was_shut_out_ || fell_short_ > 10 + cases / 2 ||
         kept_waiting_ > 5s + scaled(100ms, static_cast<double>(cases));
}

Task<> Crowd::add(const Case& which) {
  co_await cases_.drain(kMostAtOnce - 1);
  marks_.intents.push_back(0);
  cases_.add(play(which, marks_.intents.size() - 1));
  const IntentTable::Entry& intent = rig_.intents()[marks_.intents.back()];
  for (Duration pause = 300us; intent.call_open && intent.attempts == 0 && !is_disturbed(); pause += pause / 2) {
    const Time before = loop_.now();
    co_await sleep_for(loop_, pause);
    kept_waiting_ += loop_.now() - before;
  }
}

Task<> Crowd::finish() {
  if (is_disturbed()) co_return;
  co_await cases_.drain();
  co_await run_.release_held();
  const Driver::Result after = co_await rig_.healthy_call(*subject_.job.tool);
  was_shut_out_ |= !after.succeeded || after.attempts == 0;
}

Task<> Crowd::play(const Case& which, size_t place) {
  for (int tries = 0; tries < kMostTries; ++tries) {
    const Id first = marks_.intents[place] = rig_.recorder().history().all<IntentMade>().size() + 1;
    TaskGroup calls(loop_);
    for (const Sequence& call : which.calls) calls.add(make_call(call, place));
    co_await calls.drain();
    if (!which.falls_short_with(rig_.intents()[first].attempts)) co_return;
    ++fell_short_;
  }
}

// Not as a phase of the run, which would let another case set its script before this call had taken its own.
Task<> Crowd::make_call(const Sequence& call, size_t place) {
  const Script script = script_of(call, subject_.faults);
  const auto& phases = rig_.recorder().history().all<PhaseStarted>();
  const std::string name = std::to_string(phases.size() + 1);
  const std::string fault = script.text();
  rig_.recorder().record(PhaseStarted{.name = name, .fault = fault, .fails = script.fails()});
  marks_.places[phases.back().line] = place;
  rig_.backend().set_script(script, [&](const Route& route) { return route.tool == subject_.tool().name; });
  Driver::Manner manner{.on_intent = [this](Id intent) { rig_.backend().pin(intent, false); }};
  const Driver::Result result = co_await rig_.pursue(*subject_.job.tool, std::move(manner));
  was_shut_out_ |= result.attempts == 0;
}

}  // namespace faultdrill::explore
