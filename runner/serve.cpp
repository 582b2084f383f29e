#include "runner/serve.hpp"

#include <malloc.h>

#include "common/history/reader.hpp"
#include "fakebackend/control/server.hpp"

namespace faultdrill {
namespace {

/// Judges the history as `check` would if it ended now.
Judgement judge_so_far(const control::Snapshot& snapshot, const std::vector<std::string>& only) {
  History history = read_history(snapshot.file->path, snapshot.bytes);
  history.add(snapshot.ending.event());
  return judge(history, only);
}

}  // namespace

control::Totals serve(const ServeOptions& options, Interrupt& interrupt) {
  options.control.require_safe();
  Loop loop;
  loop.bear_descriptor_shortage(options.on_trouble);
  control::Sessions sessions(loop, options.backend);
  {
    control::Api api(loop, sessions, [&](const control::Snapshot& snapshot, const std::vector<std::string>& only) {
      std::string report = options.report(judge_so_far(snapshot, only));
      // Or each of the API's threads would keep as much memory as the largest history that it has judged.
      malloc_trim(0);
      return report;
    });
    const control::Server server(api, options.control);
    options.on_listening(sessions[control::kDefaultSession].address(), server.address());
    loop.run(interrupt.wait(loop));
  }
  return sessions.close();
}

}  // namespace faultdrill
