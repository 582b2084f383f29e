#include "common/history/intent_table.hpp"

#include <fmt/compile.h>

#include <utility>

#include "common/base/url.hpp"
#include "common/history/argument_values.hpp"

namespace faultdrill {
namespace {

// Words and UUIDs begin with "fd" and numbers with "7", so that a search looks up few places.
constexpr size_t kWordLength = 12;
constexpr size_t kNumberLength = 9;

}  // namespace

Tokens::Tokens(Random& random) {
  word = fmt::format(FMT_COMPILE("fd{:010x}"), random() >> 24);
  number = fmt::format(FMT_COMPILE("7{:08}"), random() % 100'000'000);
  const uint64_t middle = random();
  uuid = fmt::format(FMT_COMPILE("{}-{}-4{:03x}-8{:03x}-{:012x}"), word.substr(0, 8), word.substr(8), middle >> 52,
                     middle & 0xfff, random() >> 16);
  const uint64_t first_half = random();
  trace_id = fmt::format(FMT_COMPILE("{:016x}{:016x}"), first_half, random());
}

std::optional<Filling> Tokens::filling(std::string_view name) const {
  if (name == "token") return Filling{word};
  if (name == "number") return Filling{number, true};
  if (name == "uuid") return Filling{uuid};
  return std::nullopt;
}

Id IntentTable::add(std::string tool, bool sends_number) {
  const Id id = entries_.size() + 1;
  Random random = random_.derive(id);
  Tokens fresh(random);
  while (by_token_.contains(fresh.word) || by_token_.contains(fresh.number)) fresh = Tokens(random);
  const Tokens& tokens = entries_.emplace_back(Entry{std::move(tool), std::move(fresh)}).tokens;
  by_token_.emplace(tokens.word, id);
  by_token_.emplace(std::string_view(tokens.uuid).substr(0, kWordLength), id);
  if (sends_number) by_token_.emplace(tokens.number, id);
  by_trace_.emplace(tokens.trace_id, id);
  return id;
}

void IntentTable::call_began(Id intent) {
  entries_[intent - 1].call_open = true;
  live_.insert(intent);
}

void IntentTable::recorded_call_began(Id intent, const Json& arguments) {
  Entry& entry = entries_[intent - 1];
  entry.is_recorded = true;
  replayed_.began({intent, entry.tool, argument_values(arguments)});
}

void IntentTable::call_ended(Id intent, Time now, bool succeeded) {
  Entry& entry = entries_[intent - 1];
  entry.call_open = false;
  entry.last_active = now;
  if (succeeded) live_.erase(intent);
  replayed_.ended(intent, succeeded);
}

void IntentTable::attempt_arrived(Id intent, Tie tie, Time now) {
  Entry& entry = entries_[intent - 1];
  ++entry.attempts;
  entry.recognised |= tie != Tie::alone;
  entry.last_active = now;
}

Id IntentTable::find_token(std::string_view text) const {
  const std::string plain = lower(percent_decoded(text));
  for (std::string_view rest = plain; rest.size() >= kNumberLength; rest.remove_prefix(1)) {
    if (!rest.starts_with("fd") && !rest.starts_with('7')) continue;
    const auto found = by_token_.find(rest.substr(0, rest[0] == '7' ? kNumberLength : kWordLength));
    if (found != by_token_.end()) return found->second;
  }
  return 0;
}

Id IntentTable::find_trace(std::string_view traceparent) const {
  const auto parts = split(traceparent, '-');
  const auto found = parts.size() < 2 ? by_trace_.end() : by_trace_.find(parts[1]);
  return found == by_trace_.end() ? 0 : found->second;
}

Id IntentTable::find_alone(Time now, const std::function<bool(std::string_view)>& could_send) {
  Id only = 0;
  for (auto next = live_.begin(); next != live_.end();) {
    const Id intent = *next++;
    const Entry& entry = (*this)[intent];
    if (!entry.call_open && now - entry.last_active > kQuietGap) {
      live_.erase(intent);
    } else if (could_send(entry.tool) && std::exchange(only, intent) != 0) {
      return 0;
    }
  }
  return only;
}

}  // namespace faultdrill
