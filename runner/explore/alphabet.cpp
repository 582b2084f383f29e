#include "runner/explore/alphabet.hpp"

#include <fmt/format.h>

#include "common/config/document.hpp"

namespace faultdrill::explore {
namespace {

/// What becomes of a write. Each allows those before it too.
enum class Commit : uint8_t { never, on_arrival, late };

struct WireFault {
  std::string_view slug;
  std::string_view fields;
  /// The last commit point that it is crossed with, and the last with which it is common.
  Commit crossed{};
  std::optional<Commit> common;
};

// A refusal never commits, and a write lands late only where its response was lost.
constexpr auto kWireFaults = std::to_array<WireFault>({
    {"503", "status: 503", Commit::on_arrival, Commit::never},
    {"500", "status: 500", Commit::on_arrival, Commit::never},
    {"502", "status: 502", Commit::late, Commit::never},
    {"504", "status: 504", Commit::late, Commit::never},
    {"429", "status: 429", Commit::never, Commit::never},
    {"reset", "drop: reset", Commit::late, Commit::on_arrival},
    {"close", "drop: close", Commit::late},
    {"hang", "drop: hang", Commit::late, Commit::on_arrival},
    {"400", "status: 400"},
    {"401", "status: 401", Commit::never, Commit::never},
    {"403", "status: 403"},
    {"404", "status: 404"},
    {"408", "status: 408"},
    {"409", "status: 409"},
    {"422", "status: 422"},
    {"garbage", "drop: garbage", Commit::on_arrival},
});

void add(Alphabet& alphabet, std::string slug, const std::string& fields, bool is_common) {
  const bool is_one_word = !contains(fields, ",");
  const std::string yaml = is_one_word ? slug : "{" + fields + "}";
  alphabet.push_back({yaml, std::move(slug), read_step(parse_document("a fault", yaml)), is_common});
}

void add_throttling(Alphabet& alphabet, const Promises& promises, Duration wait) {
  std::vector<RetryAfterForm> forms = promises.retry_after;
  if (forms.empty()) forms = {RetryAfterForm::seconds};
  for (const RetryAfterForm form : forms) {
    const bool is_first = form == forms.front();
    const std::string value = form == RetryAfterForm::seconds
                                  ? duration_text(wait)
                                  : fmt::format("{{wait: {}, as: {}}}", duration_text(wait), name_of(form));
    for (const int status : {429, 503}) {
      if (status == 503 && !is_first) continue;
      // The delay lets a hedge arrive before the header leaves.
      add(alphabet, fmt::format("{}{}", status, is_first ? "wait" : name_of(form)),
          fmt::format("status: {}, retry_after: {}, delay: 20ms", status, value), is_first && status == 429);
    }
  }
}

void add_commits(Alphabet& alphabet, const Promises& promises) {
  // A commit is least surprising where the connection fails, so those come first.
  auto wires = kWireFaults;
  std::ranges::stable_partition(wires, [](const WireFault& wire) { return wire.fields.starts_with("drop"); });
  for (const WireFault& wire : wires) {
    if (wire.crossed < Commit::on_arrival) continue;
    add(alphabet, fmt::format("commit+{}", wire.slug), fmt::format("{}, commit: true", wire.fields),
        wire.common >= Commit::on_arrival);
  }
  for (const WireFault& wire : wires) {
    if (wire.crossed < Commit::late) continue;
    // After the stack has given the attempt up, and has looked for the write.
    const Duration late = 3s + (wire.slug == "hang" ? std::min<Duration>(promises.deadline, 30s) : 0s);
    add(alphabet, fmt::format("late+{}", wire.slug), fmt::format("{}, commit: {}", wire.fields, duration_text(late)),
        false);
  }
}

}  // namespace

std::string duration_text(Duration duration) {
  const auto count = std::chrono::ceil<std::chrono::milliseconds>(duration).count();
  return count % 1000 == 0 ? fmt::format("{}s", count / 1000) : fmt::format("{}ms", count);
}

Alphabet alphabet_for(const ToolInfo& tool, Duration retry_wait) {
  Alphabet alphabet;
  for (const WireFault& wire : kWireFaults)
    add(alphabet, std::string(wire.slug), std::string(wire.fields), wire.common.has_value());
  add_throttling(alphabet, tool.promises, retry_wait);
  // An idempotent request may be applied twice, so no check turns on whether it was.
  if (tool.effect == Effect::write) add_commits(alphabet, tool.promises);
  // These begin as a 200, so a write commits.
  add(alphabet, "cut", "drop: close, at: body", true);
  add(alphabet, "stall", "drop: hang, at: body", false);
  return alphabet;
}

}  // namespace faultdrill::explore
