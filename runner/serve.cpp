#include "runner/serve.hpp"

#include <future>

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
      // On a thread that ends, or each of the API's would keep as much memory as the largest history that it has
      // judged.
      return std::async(std::launch::async, [&] { return options.report(judge_so_far(snapshot, only)); }).get();
    });
    const control::Server server(api, options.control);
    options.on_listening(sessions[control::kDefaultSession].address(), server.address());
    loop.run(interrupt.wait(loop));
  }
  return sessions.close();
}

}  // namespace faultdrill
