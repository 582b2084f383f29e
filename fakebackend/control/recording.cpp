#include "fakebackend/control/recording.hpp"

#include <fmt/format.h>

#include "fakebackend/control/rejection.hpp"

namespace faultdrill::control {
namespace {

constexpr size_t kLongestPhaseName = 200;
constexpr size_t kMostCalls = 1'000'000;

RunInfo info_of(const Recording::Options& options, WallTime now) {
  return {.scenario = "serve",
          .scenario_file = options.file->path,
          .seed = options.seed,
          .started = format_iso_time(now),
          .protocol = Protocol::http,
          .tools = options.setup->tools,
          .checks = options.setup->checks};
}

}  // namespace

Recording::Recording(Loop& loop, Options options)
    : loop_(loop),
      options_(std::move(options)),
      start_(loop.now()),
      recorder_(info_of(options_, loop.wall_now()), recorder_options()),
      intents_(options_.tokens),
      backend_(loop, {.backends = {}, .routes = setup()->routes, .upstreams = options_.upstreams}, recorder_, secrets_,
               intents_, Random(options_.seed)),
      calls_(loop, recorder_, secrets_, intents_) {
  for (const Route& route : setup()->routes) faults_.push_back({route.script.text(), route.script.fails()});
}

Recorder::Options Recording::recorder_options() {
  const auto defer = [this](std::function<void()> flush) {
    loop_.post([alive = std::weak_ptr(alive_), flush = std::move(flush)] {
      if (!alive.expired()) flush();
    });
  };
  return {.clock = [this] { return loop_.now() - start_; },
          .file = options_.file->path,
          .keep_in_memory = false,
          .defer = defer};
}

std::vector<size_t> Recording::positions_of(const std::string& route) const {
  const std::vector<Route>& all = setup()->routes;
  std::vector<size_t> positions;
  for (size_t position = 0; position < all.size(); ++position) {
    if (all[position].role == Role::attempt && (route.empty() || route == all[position].tool))
      positions.push_back(position);
  }
  if (!positions.empty() || route.empty()) return positions;
  std::vector<std::string> names;
  for (const size_t position : positions_of("")) names.push_back(all[position].tool);
  throw Rejection(404, fmt::format("there is no route \"{}\"; {}", shortened(route, 100),
                                   suggestion(shortened(route, 100), names)));
}

void Recording::set_script(const std::string& route, const Script& script) {
  for (const size_t position : positions_of(route)) {
    backend_.set_route_script(position, script);
    faults_[position] = {script.text(), script.fails()};
  }
}

void Recording::record_phase(bool refusing) {
  refusing_ = refusing;
  std::vector<std::string> parts;
  bool fails = refusing;
  for (const size_t position : positions_of("")) {
    const Fault& fault = faults_[position];
    if (!fault.text.empty()) parts.push_back(fmt::format("{} on {}", fault.text, setup()->routes[position].tool));
    fails |= fault.fails;
  }
  const std::string fault = refusing ? "connections refused" : shortened(join(parts, "; "), kLongestPhaseName);
  const std::string name = fault.empty() ? "healthy" : fault;
  recorder_.record(PhaseStarted{.name = name, .fault = fault, .fails = fails, .refused = refusing});
}

void Recording::record_lag(Duration lag) {
  // Only the checks on marked calls ask.
  if (calls_.begun() > 0) recorder_.record(Lagged{.by = lag});
}

Tokens Recording::begin_call(CallStart start) {
  if (calls_.begun() == kMostCalls)
    throw Rejection(409, fmt::format("the limit of {} calls in one history is reached; POST /reset", kMostCalls));
  const std::vector<size_t> positions = positions_of(start.route);
  if (start.route.empty() && positions.size() != 1)
    throw Rejection(400, fmt::format("there are {} routes, so the call needs \"route\"", positions.size()));
  start.route = setup()->routes[positions.front()].tool;
  if (!recorder_.history().find_tool(start.route)) {
    throw Rejection(400, fmt::format("\"{}\" takes any method, so its calls cannot be judged; give it a method or an "
                                     "effect with PUT /routes",
                                     start.route));
  }
  const Id intent = calls_.begin(start);
  if (start.guard) backend_.pin(intent, true);
  return intents_[intent].tokens;
}

Counters Recording::counters() const {
  Counters counters{.requests = backend_.requests(),
                    .commits = backend_.ledger().commits(),
                    .calls = calls_.begun(),
                    .held_requests = backend_.held_requests(),
                    .pending_commits = backend_.ledger().pending(),
                    .open_calls = calls_.open()};
  for (const Backend::RouteCounts& counts : backend_.route_counts()) counters.faults += counts.faults;
  return counters;
}

std::vector<RouteStatus> Recording::routes() const {
  std::vector<RouteStatus> all;
  for (const size_t position : positions_of("")) {
    const Route& route = setup()->routes[position];
    const Backend::RouteCounts& counts = backend_.route_counts()[position];
    all.push_back({route.tool, route.match.text(), faults_[position].text, counts.requests, counts.faults});
  }
  return all;
}

// Either could still turn a pass into a failure.
EndSoFar Recording::end_so_far() const {
  const Duration elapsed = loop_.now() - start_;
  EndSoFar end{elapsed, elapsed};
  if (const size_t pending = backend_.ledger().pending())
    end.unfinished = counted(pending, "late write") + " had not landed";
  if (calls_.open() > 0) end.unfinished = counted(calls_.open(), "marked call") + " had not ended";
  return end;
}

Snapshot Recording::snapshot() {
  recorder_.flush();
  const Ledger& ledger = backend_.ledger();
  return {options_.file, std::filesystem::file_size(options_.file->path), setup(), end_so_far(),
          ledger.pending() == 0 ? 0s : std::max<Duration>(ledger.settles_at() - loop_.now(), 1ms)};
}

void Recording::close(HistoryFolder& folder, bool keep_if_empty) {
  recorder_.record(end_so_far().event());
  recorder_.flush();
  // An empty history would make `check` on the folder inconclusive.
  folder.add_ended(*options_.file, backend_.requests(), backend_.ledger().commits(),
                   keep_if_empty || backend_.requests() + calls_.begun() > 0);
}

}  // namespace faultdrill::control
