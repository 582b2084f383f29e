#include "fakebackend/faults/script.hpp"

#include <fmt/format.h>

namespace faultdrill {

constexpr auto names_of(Script::Per /*tag*/) { return name_list("intent", "key", "route"); }

namespace {

const FieldTable kPerFields{"per", {{"header", kScalar, "Each value of this header takes the script from its start."}}};

std::shared_ptr<const Step> throttled(Duration wait) {
  return std::make_shared<const Step>(Step{.answer = {.status = 429},
                                           .retry_after = RetryAfter{wait},
                                           .commit_after = std::nullopt,
                                           .text = "429 from the rate limiter"});
}

}  // namespace

std::vector<Field> script_fields() {
  return {
      {"script", kScalar | kList | kTable, "Steps that successive attempts take. After the last, the route is healthy.",
       &kStepFields},
      {"repeat", kScalar, "true starts the script again after its last step."},
      {"per", kScalar | kTable,
       "Who takes the script from its start: each intent, key or {header: NAME}, or the route.", &kPerFields},
      {"rate_limit", kScalar | kTable, "Answers 429, with Retry-After, above this rate.", &kRateLimitFields},
  };
}

std::vector<Step> read_steps(const Node& node) {
  std::vector<Step> steps;
  for (const Node& item : node.as_list()) {
    if (!steps.empty() && steps.back().times == kEveryTime)
      item.fail("this step is never reached", "the one before it lasts forever");
    steps.push_back(read_step(item));
  }
  return steps;
}

Script read_script_fields(const Fields& fields, Script::Per default_per) {
  Script script{.per = default_per};
  fields.read("script", script.steps, read_steps);
  fields.read("repeat", script.repeats, read_flag);
  fields.read("rate_limit", script.rate_limit, read_rate_limit);
  if (const Node* per = fields.find("per"); per && per->is_map()) {
    script.per = Script::Per::header;
    script.header = read_text(Fields(*per, kPerFields).require("header"));
  } else {
    fields.read("per", script.per, read_enum<Script::Per>);
  }
  return script;
}

std::string Script::text() const {
  std::vector<std::string> parts;
  if (rate_limit)
    parts.push_back(fmt::format("rate limit of {} per {}", rate_limit->rate.count, describe(rate_limit->rate.period)));
  for (const Step& step : steps) {
    if (step.text.empty()) continue;
    parts.push_back(step.text);
    if (step.times > 1)
      parts.back() += step.times == kEveryTime ? " (lasting)" : fmt::format(" ({} times)", step.times);
    if (step.chance < 1) parts.back() += fmt::format(" on {:.0f}% of attempts", step.chance * 100);
  }
  const char* cycle = steps.size() == 1 ? " (lasting)" : ", on and off";
  return join(parts, "; then ") + (repeats && !parts.empty() ? cycle : "");
}

bool Script::fails() const {
  return rate_limit ||
         std::ranges::any_of(steps, [](const Step& step) { return step.drop || step.answer.status >= 300; });
}

ScriptRun::ScriptRun(Script script, Random random)
    : script_(std::make_shared<const Script>(std::move(script))), random_(random) {
  if (script_->rate_limit) limiter_.emplace(*script_->rate_limit);
}

std::string ScriptRun::cursor_name(const Caller& caller) const {
  if (script_->per == Script::Per::intent) return std::to_string(caller.intent);
  if (script_->per == Script::Per::header) return std::string(caller.request->header(script_->header));
  return script_->per == Script::Per::key ? std::string(caller.key) : "";
}

const Step* ScriptRun::step_at(const std::string& cursor_name, uint64_t position, Random& random) const {
  random = random_.derive(cursor_name).derive(position);
  uint64_t length = 0;
  for (const Step& step : script_->steps) length += step.times;
  if (script_->repeats && length > 0) position %= length;
  for (const Step& step : script_->steps) {
    if (position < step.times) return random.unit() < step.chance ? &step : nullptr;
    position -= step.times;
  }
  return nullptr;
}

std::shared_ptr<const Step> ScriptRun::take(const Caller& caller, Time now, Random& random) {
  if (!script_->backend.empty() && script_->backend != kFirstBackend && script_->backend != caller.backend)
    return nullptr;
  if (const Duration wait = limiter_ ? limiter_->take(now) : 0s; wait > 0s) return throttled(wait);
  if (script_->steps.empty()) return nullptr;
  const std::string name = cursor_name(caller);
  Cursor* known = cursors_.find(name);
  Cursor& cursor = known ? *known : cursors_.put(name, {}, 0, caller.intent != 0);
  if (cursor.taken == 0) cursor.first_backend = caller.backend;
  if (script_->backend == kFirstBackend && cursor.first_backend != caller.backend) return nullptr;
  const Step* step = step_at(name, cursor.taken++, random);
  return step ? std::shared_ptr<const Step>(script_, step) : nullptr;
}

bool ScriptRun::drops_unread(const Caller& caller) const {
  const std::string name = cursor_name(caller);
  const Cursor* cursor = cursors_.find(name);
  Random random = random_;
  const Step* step = step_at(name, cursor ? cursor->taken : 0, random);
  return step && step->drop && step->at == DropAt::request && !step->commit_after;
}

}  // namespace faultdrill
