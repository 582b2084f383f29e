#include "runner/init/probe.hpp"

#include "common/config/document.hpp"
#include "runner/init/answers.hpp"
#include "runner/init/routes.hpp"
#include "runner/rig.hpp"
#include "runner/yaml_text.hpp"

namespace faultdrill::init {
namespace {

constexpr Duration kPatience = 20s;
/// For requests that a call leaves behind, and for those that the stack makes unasked.
constexpr Duration kRest = 50ms;
constexpr size_t kMostRequests = 200;
constexpr size_t kMostSaid = 16 << 10;

Node node_of(const Json& value) { return parse_document("init", yaml_flow(value)); }

}  // namespace

std::vector<std::string> Sighting::routes() const {
  std::vector<std::string> routes;
  for (const SeenRequest& request : requests) routes.push_back(request.route);
  return routes;
}

Probe::Probe(Loop& loop, const StackFile& file, Answers given)
    : loop_(loop),
      file_(file),
      given_(std::move(given)),
      era_(file.stack.era),
      recorder_(RunInfo(), recording_on(loop, {})),
      server_(loop, file.backend.backends.front().address,
              {[this](HttpExchange& exchange) { return handle(exchange); }}) {
  answer_with(given_);
}

void Probe::answer_with(const Answers& answers) {
  BackendOptions options;
  options.backends.clear();
  const auto add = [&](const std::string& route, const Json& answer) {
    options.routes.push_back(read_support_route(node_of({{"match", route}, {"respond", answer}})));
  };
  for (const auto& [route, answer] : answers) {
    if (!answer.is_null()) add(route, answer);
  }
  add("* /*", answer_with_token());
  backend_.emplace(loop_, options, recorder_, secrets_, intents_, Random(intent_));
}

Task<> Probe::launch() {
  connection_.reset();
  if (launch_) co_await launch_->stop();
  launch_.emplace(loop_, file_.stack, std::vector<Launch::BackendAddress>{{"", server_.address()}}, secrets_);
  if (file_.stack.reset) co_await launch_->run(*file_.stack.reset, "--reset");
  connection_.emplace(loop_, *launch_, file_.stack, secrets_);
  era_ = co_await connection_->open(era_);
}

Task<> Probe::start() {
  Task<> first_try = launch();
  co_await wait_for(loop_, first_try, kForever);
  if (launch_ && launch_->may_have_died_of_probe(era_)) {
    era_ = McpEra::handshake;
    co_await launch();
  } else {
    first_try.result();
  }
  failures_ = 0;
  co_await sleep_for(loop_, 4 * kRest);
}

SeenRequest Probe::see(const HttpMessage& request) const {
  const auto given = std::ranges::find_if(given_, [&](const auto& answer) {
    return pattern_of(answer.first).match(request.method, request.target).has_value();
  });
  const auto holds_token = [&](std::string_view text) { return intent_ != 0 && intents_.find_token(text) == intent_; };
  const bool is_traced = intent_ != 0 && intents_.find_trace(request.header("traceparent")) == intent_;
  return {request, given == given_.end() ? route_of(request, arguments_, secrets_) : given->first,
          is_traced || holds_token(request.target) || holds_token(request.body) ||
              std::ranges::any_of(request.headers, holds_token, &Pair::value)};
}

Task<> Probe::handle(HttpExchange& exchange) {
  SeenRequest request = see(exchange.request());
  const bool is_lost =
      !lost_route_.empty() && pattern_of(lost_route_).match(request.message.method, request.message.target);
  const bool is_polling = background_.count(request.route) > 1;
  if (request.carries_token || (is_open_ && !is_polling)) {
    if (seen_.size() < kMostRequests) seen_.push_back(std::move(request));
  } else if (background_.size() < kMostRequests && !is_polling) {
    background_.insert(request.route);
  }
  if (!is_lost) co_return co_await backend_->handle(exchange, "");
  lost_route_.clear();
  exchange.reset();
}

Task<Sighting> Probe::call(const ToolDraft& tool, const Answers& answers, std::string lost_route) {
  // A breaker that opened would make the next tool seem to reach nothing.
  if (failures_ > 1 || launch_->has_died()) co_await start();
  ToolOptions options;
  options.info.name = tool.name;
  options.arguments = Template::json(node_of(tool.arguments));
  intent_ = intents_.add(tool.name, options.uses("number"));
  arguments_ = options.render_arguments(intents_[intent_].tokens);
  answer_with(answers);
  const bool is_faulted = !lost_route.empty();
  lost_route_ = std::move(lost_route);
  seen_.clear();

  is_open_ = true;
  Task<Reply> calling = connection_->call(options, intents_[intent_].tokens);
  co_await wait_for(loop_, calling, loop_.now() + kPatience);
  is_open_ = false;
  Reply reply{Outcome::no_answer, 0, "no answer within " + describe(kPatience)};
  if (!calling.running()) reply = calling.result();
  co_await sleep_for(loop_, kRest);

  Sighting sighting{.timed_out = reply.outcome == Outcome::no_answer,
                    .said = secrets_.excerpt(trim(reply.text), kMostSaid),
                    .requests = std::move(seen_)};
  sighting.succeeded = reply.outcome == Outcome::success && !file_.patterns.failure.found_in(sighting.said);
  if (reply.outcome == Outcome::rpc_error) sighting.said += " (" + std::to_string(reply.status) + ")";
  failures_ += !sighting.succeeded || is_faulted ? 1 : 0;
  co_return sighting;
}

}  // namespace faultdrill::init
