#include "runner/serve.hpp"

#include "runner/rig.hpp"

namespace faultdrill {
namespace {

Task<> refuse_for_a_time(Loop& loop, Backend& backend, Recorder& recorder, ServeFile::Refusal refusal) {
  if (refusal.after > 0s) co_await sleep_for(loop, refusal.after);
  backend.refuse(true);
  recorder.record(PhaseStarted{.name = "refusing", .fault = "connections refused", .fails = true, .refused = true});
  co_await sleep_for(loop, refusal.lasts);
  backend.refuse(false);
  recorder.record(PhaseStarted{.name = "listening"});
}

}  // namespace

ServeTotals serve(const ServeOptions& options, Interrupt& interrupt) {
  Loop loop;
  Recorder::Options recording = recording_on(loop, options.history_file);
  recording.keep_in_memory = false;
  Recorder recorder({.scenario = "serve",
                     .seed = options.seed,
                     .started = format_iso_time(loop.wall_now()),
                     .protocol = Protocol::http},
                    recording);
  ServeTotals totals;
  {
    Secrets secrets;
    IntentTable no_intents{Random(options.seed)};
    Backend backend(loop, {{{"", options.address}}, options.file.routes}, recorder, secrets, no_intents,
                    Random(options.seed));
    TaskGroup refusing(loop);
    if (options.file.refuse) refusing.add(refuse_for_a_time(loop, backend, recorder, *options.file.refuse));
    options.on_listening(backend.addresses().front().address);
    loop.run(interrupt.wait(loop));
    totals = {backend.requests(), backend.ledger().next_id() - 1};
  }
  recorder.record(RunEnded{.elapsed = loop.real_now()});
  recorder.flush();
  return totals;
}

}  // namespace faultdrill
