#include "driver/traffic.hpp"

namespace faultdrill {
namespace {

constexpr int kMostIntents = 10'000'000;
constexpr int kLateCallsInTurn = 8;

struct Progress {
  std::optional<Until> until;
  int wanted = 0;
  int in_a_row = 0;
  bool reached_goal = false;
  bool unanswered = false;
  bool last_failed = false;
};

bool meets(Until until, const Driver::Result& result) {
  if (until == Until::rejected) return result.attempts == 0;
  if (until == Until::unretried) return result.attempts <= 1;
  return result.attempts > 0 && (until == Until::reached || result.succeeded);
}

Task<> follow(Task<Driver::Result> pursuit, std::shared_ptr<Progress> progress) {
  const Driver::Result result = co_await pursuit;
  progress->last_failed = !result.succeeded || result.attempts == 0;
  progress->unanswered |= result.outcome == Outcome::no_answer;
  progress->in_a_row = progress->until && meets(*progress->until, result) ? progress->in_a_row + 1 : 0;
  // A turn that loops is slow, and a second would show nothing new, unless the traffic is waiting for a breaker.
  const bool has_shown_enough = result.looped && progress->until != Until::reached;
  progress->reached_goal |= progress->in_a_row >= progress->wanted || has_shown_enough;
}

void read_recorded(const Fields& fields, Traffic& traffic) {
  constexpr int kMostAtOnce = 256;
  for (const char* key : {"for", "rate", "pause", "poll", "until", "background"}) {
    if (const Node* given = fields.find(key))
      given->key_where.fail("recorded traffic has its own pacing", "remove this key; --speed changes the pace");
  }
  if (traffic.tools.empty()) traffic.tools = {scalar_node("all")};
  if (!fields.find("intents")) traffic.intents = kMostIntents;
  if (!fields.find("concurrency")) traffic.concurrency = kMostAtOnce;
}

}  // namespace

const FieldTable kTrafficFields{
    "traffic",
    {
        {"tool", kScalar | kList, "Tools to call in turn: names, effects or others. Default: the scenario's own."},
        {"intents", kScalar, "How many intents, at most. Default: 1, or no limit if \"for\" is given."},
        {"for", kScalar, "How long to send for, at most."},
        {"concurrency", kScalar, "Calls open at one time. Default: 1."},
        {"rate", kScalar, "Open loop: intents start at this rate, as in 20/s, whether or not earlier ones have ended."},
        {"pause", kScalar, "Time between intents."},
        {"poll", kScalar, "The same after an intent that failed. Default: pause."},
        {"until", kScalar,
         "Stop once an intent is rejected (makes no attempt), is unretried, has reached the backend, or has "
         "succeeded."},
        {"in_a_row", kScalar, "How many intents in a row must meet \"until\". Default: 1."},
        {"agent", kScalar, "true: the scripted agent or model repeats failed calls. Not over plain HTTP."},
        {"recorded", kScalar,
         "true: under replay, the recording's calls in their order and pacing. Default: all of them."},
        {"cancel_after", kScalar, "Cancel each call after this long."},
        {"background", kScalar, "true: the next phase begins while calls are still open."},
        {"pinned", kScalar, "true: these intents keep this phase's faults in later phases."},
        {"exceed_limits", kScalar, "true: do not hold back to the promised rate and concurrency."},
    }};

Traffic read_traffic(const Node& node) {
  const Fields fields(node, kTrafficFields);
  const auto read_intents = [](const Node& count) { return read_integer(count, 0, kMostIntents); };
  Traffic traffic{.tools = fields.items("tool"), .intents = fields.find("for") ? kMostIntents : 1};
  fields.read("for", traffic.lasts, read_duration);
  fields.read("concurrency", traffic.concurrency, read_count);
  traffic.intents = fields.get("intents", read_intents).value_or(std::max(traffic.intents, traffic.concurrency));
  fields.read("rate", traffic.rate, read_rate);
  fields.read("pause", traffic.pause, read_duration);
  fields.read("poll", traffic.poll, read_duration);
  fields.read("until", traffic.until, read_enum<Until>);
  fields.read("in_a_row", traffic.in_a_row, read_count);
  fields.read("agent", traffic.agent, read_flag);
  fields.read("cancel_after", traffic.cancel_after, read_positive_duration);
  fields.read("background", traffic.background, read_flag);
  fields.read("pinned", traffic.pinned, read_flag);
  fields.read("exceed_limits", traffic.exceeds_limits, read_flag);
  fields.read("recorded", traffic.recorded, read_flag);
  if (traffic.recorded) read_recorded(fields, traffic);
  if (traffic.rate && (fields.find("concurrency") || fields.find("pause"))) {
    fields.require("rate").fail("open-loop traffic has no concurrency or pause", "keep the rate or the others");
  }
  if ((traffic.rate || traffic.until) && !fields.find("for") && !fields.find("intents")) {
    node.fail("this traffic has no length", R"(add "for" or "intents")");
  }
  return traffic;
}

Task<bool> send_traffic(Loop& loop, const Traffic& traffic, TaskGroup& in_flight, TrafficHooks hooks) {
  const auto progress = std::make_shared<Progress>(Progress{traffic.until, traffic.in_a_row});
  TaskGroup own(loop);
  TaskGroup& calls = traffic.background ? in_flight : own;
  const Time start = loop.now();
  for (int sent = 0; sent < traffic.intents; ++sent) {
    std::optional<Time> scheduled;
    Time due = start;
    if (traffic.rate) {
      // From the start, not from the last call, so that lateness does not add up.
      due = start + from_seconds(sent / traffic.rate->per_second());
    } else if (sent > 0) {
      co_await calls.drain(traffic.concurrency - 1);
      due = loop.now() + (progress->last_failed ? traffic.poll.value_or(traffic.pause) : traffic.pause);
    }
    const auto is_over = [&] { return progress->reached_goal || (progress->unanswered && !traffic.rate); };
    if (!traffic.exceeds_limits) due = std::max(due, hooks.not_before());
    if (is_over()) break;
    const Time end = sent == 0 ? kForever : hooks.end();
    const Time now = loop.now();
    const bool is_catching_up = traffic.rate && due <= now && sent % kLateCallsInTurn != 0;
    // Never a past time, which would go before the answers that are waiting, and open calls without end.
    if (!is_catching_up) co_await sleep_until(loop, std::max(now, std::min(due, end)));
    if (is_over() || due >= end) break;
    if (traffic.rate) scheduled = due;
    calls.add(follow(hooks.pursue(sent, scheduled), progress));
  }
  co_await own.drain();
  co_return !progress->unanswered;
}

}  // namespace faultdrill
