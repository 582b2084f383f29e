#include "driver/recordings/collector.hpp"

#include <nlohmann/json.hpp>
#include <unordered_set>

namespace faultdrill::recordings {
namespace {

constexpr size_t kLargestArguments = 4 << 20;
constexpr size_t kMostNamesLeftOut = 50;
constexpr size_t kLongestName = 100;

bool has_discarded(const Json& value) {
  return value.is_discarded() || (value.is_structured() && std::any_of(value.begin(), value.end(), has_discarded));
}

/// As in `mcp__crm__send_invoice` or `crm.send_invoice`. One underscore is part of a name.
bool is_namespaced(std::string_view name, std::string_view tool) {
  if (!name.ends_with(tool)) return false;
  name.remove_suffix(tool.size());
  return name.ends_with("__") || name.ends_with('.') || name.ends_with('/') || name.ends_with(':');
}

}  // namespace

uint64_t key_of(std::string_view text, uint64_t within) {
  return Random(within).derive(std::hash<std::string_view>()(text))();
}

Arguments read_arguments(const Json& recorded) {
  if (recorded.is_null()) return {Omission::arguments_not_recorded};
  if (has_discarded(recorded)) return {Omission::too_large};
  Json parsed;
  if (const auto* written = recorded.get_ptr<const std::string*>())
    parsed = trim(*written).empty() ? Json::object() : parse_json(*written);
  const Json& value = recorded.is_string() ? parsed : recorded;
  if (!value.is_object()) return {Omission::malformed, key_of(json_text(recorded))};
  std::string text = dump_json(value);
  if (text.size() > kLargestArguments) return {Omission::too_large, key_of(text)};
  return {std::nullopt, key_of(text), std::move(text)};
}

const ToolOptions* Collector::find_tool(std::string_view name) const {
  const ToolOptions* best = nullptr;
  for (const ToolOptions& tool : tools_) {
    const std::string& own = tool.info.name;
    if ((name == own || is_namespaced(name, own)) && (!best || own.size() > best->info.name.size())) best = &tool;
  }
  return best;
}

bool Collector::add(std::string_view name, Arguments arguments, const Scope& scope, bool by_model) {
  std::vector<std::string>& formats = recording_.info.formats;
  if (std::ranges::count(formats, scope.format) == 0) formats.emplace_back(scope.format);
  const ToolOptions* tool = find_tool(name);
  std::optional<Omission> flaw = arguments.flaw;
  if (!tool) flaw = name.empty() ? Omission::malformed : Omission::unknown_tool;
  if (!flaw && found_.size() == kMostRecordedCalls) flaw = Omission::past_the_limit;
  if (flaw) {
    leave_out(*flaw, name, scope.place);
    return false;
  }
  spool(arguments);
  const Recording::Call call{
      .tool = tool, .digest = key_of(tool->info.name, arguments.digest), .arguments = arguments.extent};
  found_.push_back({call, scope.conversation, scope.time, by_model});
  return true;
}

void Collector::leave_out(Omission reason, std::string_view name, Place place) {
  std::vector<LeftOut>& all = recording_.info.left_out;
  const auto group_of = [&](std::string_view tool) {
    return std::ranges::find_if(all, [&](const LeftOut& each) { return each.reason == reason && each.tool == tool; });
  };
  std::string tool = shortened(name, kLongestName);
  if (all.size() >= kMostNamesLeftOut && !tool.empty() && group_of(tool) == all.end()) tool = "other tools";
  auto group = group_of(tool);
  if (group == all.end()) group = all.insert(group, {reason, tool, 0, place});
  ++group->count;
}

void Collector::spool(Arguments& arguments) {
  if (arguments.text.empty()) return;
  arguments.extent = recording_.spool.add(arguments.text);
  std::string().swap(arguments.text);
}

// A capture of a whole agent holds each call twice: as the model's decision, and as the request that follows.
void Collector::drop_decisions_seen_on_the_wire() {
  std::unordered_map<uint64_t, int64_t> on_the_wire;
  for (const Found& found : found_) on_the_wire[found.call.digest] += !found.by_model;
  recording_.info.repeats +=
      std::erase_if(found_, [&](const Found& found) { return found.by_model && on_the_wire[found.call.digest]-- > 0; });
}

// A call with no time goes with the one before it in its conversation, or else with the first that has a time.
void Collector::fill_in_times() {
  std::unordered_map<uint64_t, Time> latest;
  for (const Found& found : found_) {
    if (found.time) latest.try_emplace(found.conversation, *found.time);
  }
  for (Found& found : found_) {
    const auto known = latest.find(found.conversation);
    if (known != latest.end()) found.time = known->second = found.time.value_or(known->second);
  }
}

Recording Collector::finish(double speed) {
  drop_decisions_seen_on_the_wire();
  fill_in_times();
  std::ranges::stable_sort(found_, {}, &Found::time);
  std::unordered_set<uint64_t> conversations;
  std::unordered_map<uint64_t, Id> numbers;
  std::optional<Time> start;
  for (auto& [call, conversation, time, by_model] : found_) {
    if (!start) start = time;
    conversations.insert(conversation);
    call.conversation = numbers.try_emplace(time ? conversation : 0, numbers.size() + 1).first->second;
    if (time && start) call.at = std::min(scaled(*time - *start, 1 / speed), kLongestDuration);
    ++recording_.info.calls[call.tool->info.name];
    recording_.calls.push_back(call);
  }
  recording_.info.conversations = conversations.size();
  recording_.info.speed = speed;
  return std::move(recording_);
}

}  // namespace faultdrill::recordings
