#include "runner/init/survey.hpp"

#include <fmt/format.h>

#include "common/base/pattern.hpp"
#include "driver/mcp_client.hpp"
#include "runner/init/study.hpp"
#include "runner/init/tool_list.hpp"
#include "runner/init/traits.hpp"

namespace faultdrill::init {
namespace {

/// Such a call was sent nowhere, so it does not show where the server is pointed.
bool had_arguments_refused(const Sighting& sighting) {
  static const Pattern kRefusal(
      "-32602|input validation|invalid arguments|validation errors? for|parameter validation");
  return !sighting.succeeded && kRefusal.found_in(sighting.said);
}

[[noreturn]] void fail_unarrived(const ToolDraft& tool, const Sighting& sighting) {
  const std::string hint =
      sighting.requests.empty()
          ? "check that --backend-env names the variable that the server reads its backend's URL from; if this tool "
            "uses no backend, name those that do with --tool"
          : "it only signed in, on " + sighting.requests.back().route +
                "; give that an answer with --respond, or name the API's own variable with another --backend-env";
  throw Error(fmt::format("a call to {} did not reach the fake backend, so init stopped\n  it got {}\n  hint: {}",
                          printable(tool.name), printable(quoted_result(sighting)), printable(hint)));
}

void require_a_usable_tool(const Draft& draft) {
  constexpr size_t kMostShown = 5;
  if (std::ranges::any_of(draft.tools, [](const ToolDraft& tool) { return tool.left_out.empty(); })) return;
  std::string text = "no tool could be made to work, so no file was written";
  for (size_t shown = 0; shown < std::min(draft.tools.size(), kMostShown); ++shown)
    text += "\n  " + printable(draft.tools[shown].name + ": " + draft.tools[shown].left_out);
  throw Error(text);
}

/// Calls tools one after another, and keeps what their calls have shown.
class Caller {
 public:
  Caller(Probe& probe, bool allow_writes) : probe_(probe), allow_writes_(allow_writes), answers_(probe.given()) {}

  Task<> study(ToolDraft& tool, Json listing) {
    // Calls whose arguments were all refused have shown nothing.
    if (has_called_ && !has_arrived_ && !is_marked_read_only(listing)) {
      tool.left_out = "Not called, since no call has reached the backend. Choose it with --tool.";
      co_return;
    }
    has_called_ = true;
    if (!stray_write_.empty()) {
      tool.left_out = "Not called, since " + stray_write_ + " may have gone to a real service. Choose with --tool.";
      co_return;
    }
    Study study(probe_, listing, tool, answers_, allow_writes_);
    const Reach reach = co_await study.run();
    if (reach == Reach::nothing) co_return note_unarrived(tool, listing, study.latest());
    if (reach == Reach::not_its_write) stray_write_ = tool.name;
    has_arrived_ = true;
    if (!tool.left_out.empty()) co_return;
    answers_.emplace(tool.route, tool.respond);
    answers_.insert(tool.steps.begin(), tool.steps.end());
  }

  /// The steps of usable tools and what the stack asks unbidden. Another tool's route needs no listing.
  Answers supporting_routes(const std::vector<ToolDraft>& tools) {
    Answers routes;
    for (const ToolDraft& tool : tools) {
      if (tool.left_out.empty()) routes.insert(tool.steps.begin(), tool.steps.end());
    }
    for (const std::string& route : probe_.background()) routes.emplace(route, answers_[route]);
    for (const ToolDraft& tool : tools) {
      if (tool.left_out.empty()) routes.erase(tool.route);
    }
    return routes;
  }

 private:
  void note_unarrived(ToolDraft& tool, const Json& listing, const Sighting& sighting) {
    const bool was_refused = had_arguments_refused(sighting);
    if (!was_refused && !has_arrived_) fail_unarrived(tool, sighting);
    if (!was_refused && !is_marked_read_only(listing)) stray_write_ = tool.name;
    tool.left_out =
        fmt::format("It {}, and said {}.", was_refused ? "refused these arguments" : "did not reach the backend",
                    quoted_result(sighting));
  }

  Probe& probe_;
  bool allow_writes_;
  Answers answers_;
  bool has_called_ = false;
  bool has_arrived_ = false;
  std::string stray_write_;
};

}  // namespace

Task<Draft> survey(Probe& probe, const Options& options) {
  try {
    co_await probe.start();
  } catch (const StackDown& down) {
    throw Error(
        fmt::format("{}\n  hint: it inherits little but PATH and HOME, so give it the rest with --env; "
                    "--protocol, --url and --header say how to reach it",
                    down.what()));
  }
  Draft draft;
  draft.tools = drafts_of(probe.connection(), options);
  // A copy, since each restart replaces the connection.
  const std::map<std::string, Json> listings = probe.connection().mcp()->tools();
  Caller caller(probe, options.allow_writes);
  for (ToolDraft& tool : draft.tools) {
    if (tool.left_out.empty()) co_await caller.study(tool, listings.at(tool.name));
  }
  require_a_usable_tool(draft);
  draft.routes = caller.supporting_routes(draft.tools);
  co_return draft;
}

}  // namespace faultdrill::init
