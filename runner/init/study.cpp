#include "runner/init/study.hpp"

#include <fmt/format.h>

#include "common/base/pattern.hpp"
#include "runner/init/answers.hpp"
#include "runner/init/complaints.hpp"
#include "runner/init/lookup.hpp"
#include "runner/init/routes.hpp"
#include "runner/init/traits.hpp"

namespace faultdrill::init {

std::string quoted_result(const Sighting& sighting) {
  static const Pattern kSpace(R"(\s+)");
  return '"' + shortened(kSpace.replace(sighting.said, " "), 160) + '"';
}

Task<> Study::call() { latest_ = co_await probe_.call(tool_, answers_, ""); }

bool Study::has_arrived() const { return main_request(latest_, listing_) != nullptr; }

bool Study::writes() const {
  const SeenRequest* main = main_request(latest_, listing_);
  return main && effect_of(main->message, listing_) != Effect::read;
}

bool Study::hides_its_write() const { return is_named_as_write(listing_) && should_write(listing_) && !writes(); }

bool Study::may_go_on() const { return !latest_.requests.empty() && (allow_writes_ || !writes()); }

bool Study::adopt_standard_answers() {
  bool adopted = false;
  for (const SeenRequest& request : latest_.requests) {
    const Json answer = standard_answer(request.message);
    if (answer.is_null() || !answers_[request.route].is_null()) continue;
    answers_[request.route] = answer;
    adopted = true;
  }
  return adopted;
}

// A tool stops at the answer that it cannot use, so that is the last one.
bool Study::guess_again(std::map<std::string, size_t>& guesses) {
  const std::string& route = latest_.requests.back().route;
  // A write that has only signed in here may be doing the rest somewhere real.
  if (probe_.given().contains(route) || (!has_arrived() && !is_marked_read_only(listing_))) return false;
  Json answer = mended_answer(answers_[route], latest_.said);
  if (answer.is_null()) {
    const std::vector<Json> likely = likely_answers(json_at(listing_, "outputSchema"));
    if (guesses[route] == likely.size()) return false;
    answer = likely[guesses[route]++];
  }
  answers_[route] = std::move(answer);
  return true;
}

Task<> Study::find_answers() {
  constexpr int kMostCalls = 20;
  const Sighting first = latest_;
  std::map<std::string, size_t> guesses;
  for (int calls = 0; calls < kMostCalls && may_go_on() && !latest_.timed_out; ++calls) {
    if (!adopt_standard_answers() && (latest_.succeeded || !guess_again(guesses))) break;
    co_await call();
  }
  // The complaint about the default answer says more than one about a wild guess.
  if (!latest_.succeeded && latest_.requests.size() <= first.requests.size()) latest_ = first;
}

void Study::describe(const std::vector<std::string>& earlier) {
  const SeenRequest* main = main_request(latest_, listing_);
  tool_.steps.clear();
  for (const SeenRequest& request : latest_.requests) {
    const std::string route = widened(request.route, earlier);
    Json answer = answers_[request.route];
    if (&request == main) {
      tool_.route = route;
      tool_.respond = std::move(answer);
      continue;
    }
    // The default answer's id is the route's last parameter, which then is not the token.
    if (answer.is_null() && request.carries_token && !contains(route, "{")) answer = answer_with_token();
    tool_.steps.emplace(route, std::move(answer));
  }
  if (!main) return;
  tool_.effect = effect_of(main->message, listing_);
  tool_.carries_token = main->carries_token;
  if (tool_.effect == Effect::read) tool_.volatile_fields = volatile_parameters(main->message);
  if (tool_.effect != Effect::read) tool_.idempotency = idempotency_field(main->message);
}

std::string Study::why_left_out() const {
  if (writes() && !allow_writes_)
    return "It is marked read-only, but it seems to write. Pass --allow-writes to add it.";
  if (latest_.requests.empty()) return "A second call did not reach the backend, so it may answer from a cache.";
  if (!latest_.succeeded) {
    const std::string& route = latest_.requests.back().route;
    return fmt::format("It took no answer that init could think of for {}, and said {}. Give one with --respond {}.",
                       route, quoted_result(latest_), shell_quoted(route + "=JSON"));
  }
  if (tool_.route.empty() || tool_.route.starts_with('*')) return "None of its requests can be a tool's route.";
  if (hides_its_write())
    return "It is named like a write, but only read. If its route writes, add effect: write; or else try --respond.";
  return "";
}

Task<> Study::find_held_back_write() {
  if (!has_arrived() || writes() || !should_write(listing_)) co_return;
  const std::string route = latest_.requests.back().route;
  if (probe_.given().contains(route)) co_return;
  tool_.lookup = co_await lookup_before_write(probe_, tool_, listing_, answers_, route);
  if (tool_.lookup.route.empty()) co_return;
  answers_[route] = tool_.lookup.answer_if_missing();
  co_await call();
}

Task<> Study::compare_with_second_call() {
  const std::vector<std::string> earlier = latest_.routes();
  Answers first = tool_.steps;
  first.emplace(tool_.route, tool_.respond);
  co_await call();
  describe(earlier);
  // What was asked only once, as a sign-in is, will be asked again by each fresh copy of the stack.
  for (const auto& [route, answer] : first) {
    const std::string wide = widened(route, latest_.routes());
    if (wide != tool_.route && !tool_.steps.contains(wide)) tool_.steps.emplace(route, answer);
  }
}

Task<Reach> Study::run() {
  co_await call();
  if (may_go_on() && adopt_standard_answers()) co_await call();
  co_await find_held_back_write();
  co_await find_answers();
  if (!has_arrived()) co_return Reach::nothing;
  describe({});
  if (why_left_out().empty()) co_await compare_with_second_call();
  tool_.left_out = why_left_out();
  // What it read on the way to its write is not its route.
  if (!latest_.succeeded && should_write(listing_) && !writes()) tool_.route.clear();
  if (tool_.left_out.empty() && tool_.effect == Effect::write && tool_.lookup.route.empty())
    tool_.lookup = co_await lookup_after_lost_write(probe_, tool_, answers_);
  tool_.steps.erase(tool_.lookup.route);
  if (latest_.succeeded && hides_its_write()) co_return Reach::not_its_write;
  co_return Reach::backend;
}

}  // namespace faultdrill::init
