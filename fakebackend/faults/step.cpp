#include "fakebackend/faults/step.hpp"

#include <fmt/format.h>

namespace faultdrill {
namespace {

std::vector<Field> step_fields() {
  return {
      {"retry_after", kScalar | kTable, "A wait to ask for, as in 2s.", &kRetryAfterFields},
      {"delay", kScalar | kList | kTable, "Silence before the first byte: 2s, [1s, 3s] or a distribution.",
       &kDelayFields},
      {"slow_headers", kScalar, "Drips the headers over this long."},
      {"slow_body", kScalar, "Drips the body over this long."},
      {"drop", kScalar, "reset (RST), close (FIN), hang or garbage."},
      {"at", kScalar, "Where the drop comes: response (default: before any byte), headers, body or request."},
      {"stall", kScalar, "A silence of this length in the middle of the body."},
      {"after", kScalar, "In an answer that streams: how many events come before the stall or the drop."},
      {"commit", kScalar, "true, false, or how late the write lands. Default: true if a 2xx status line is sent."},
      {"times", kScalar, "How many attempts take this step: a count or forever. Default: 1."},
      {"chance", kScalar, "The share of those attempts that meet the fault; the others are healthy."},
  };
}

std::optional<Duration> read_commit(const Node& node) {
  if (!node.text.empty() && (is_digit(node.text[0]) || lower(node.text[0]) == 'p')) return read_duration(node);
  return read_flag(node) ? std::optional(Duration()) : std::nullopt;
}

uint64_t read_times(const Node& node) { return lower(node.text) == "forever" ? kEveryTime : read_count(node); }

/// A step may be written as its status or its drop alone, and `timeout`, as promises call it, is a hang.
Node spelled_out(Node word) {
  if (lower(word.text) == "timeout") word.text = "hang";
  word.key = !word.text.empty() && is_digit(word.text[0]) ? "status" : "drop";
  Node step{.where = word.where};
  step.set(std::move(word));
  return step;
}

void read_place(const Fields& fields, Step& step) {
  fields.read("stall", step.stall, read_duration);
  fields.read("after", step.after, [](const Node& node) { return read_integer(node, 0, 1'000'000); });
  if (step.after || step.stall > 0s) step.at = DropAt::body;
  const bool is_in_body = step.at == DropAt::body;
  fields.read("at", step.at, read_enum<DropAt>);
  if (fields.find("at") && !step.drop && !is_in_body)
    fields.require("at").key_where.fail("\"at\" goes with \"drop\"", "add drop: reset");
  if (is_in_body && step.at != DropAt::body)
    fields.require("at").fail("a stall and \"after\" are in the body", "remove this key");
  if (step.after && !step.drop && step.stall == 0s)
    fields.require("after").key_where.fail("\"after\" goes with \"drop\" or \"stall\"", "add drop: close");
}

std::string describe_step(const Step& step) {
  std::vector<std::string> parts;
  if (step.commit_after.value_or(0s) > 0s) {
    parts.push_back("commit " + describe(*step.commit_after) + " late");
  } else if (step.commit_after.has_value() != step.sends_success_status()) {
    parts.emplace_back(step.commit_after ? "commit" : "no commit");
  }
  parts.push_back(step.delay.text());
  if (step.answer.status != 0) parts.push_back(std::to_string(step.answer.status));
  if (step.answer.has_body()) parts.emplace_back("scripted body");
  if (step.retry_after) parts.push_back(step.retry_after->text());
  if (step.slow_headers > 0s) parts.push_back("headers dripped over " + describe(step.slow_headers));
  if (step.slow_body > 0s) parts.push_back("body dripped over " + describe(step.slow_body));
  if (step.stall > 0s) parts.push_back("body stalled for " + describe(step.stall));
  if (step.drop) {
    parts.emplace_back(name_of(*step.drop));
    if (step.at != DropAt::response) parts.back() += fmt::format(" in the {}", name_of(step.at));
  }
  if (step.after) parts.back() += " after " + counted(*step.after, "event");
  std::erase(parts, "");
  return join(parts, ", ");
}

}  // namespace

const FieldTable kStepFields{"a fault step", joined_fields({answer_fields(), step_fields()})};

bool Step::sends_success_status() const {
  const bool sends_status = !drop || at == DropAt::headers || at == DropAt::body;
  return sends_status && (answer.status == 0 || is_success(answer.status));
}

Step read_step(const Node& node) {
  if (node.is_scalar()) return read_step(spelled_out(node));
  const Fields fields(node, kStepFields);
  Step step{.answer = read_answer_fields(fields)};
  fields.read("retry_after", step.retry_after, read_retry_after);
  fields.read("delay", step.delay, [](const Node& delay) { return Delay(delay); });
  fields.read("slow_headers", step.slow_headers, read_duration);
  fields.read("slow_body", step.slow_body, read_duration);
  fields.read("drop", step.drop, read_enum<Drop>);
  read_place(fields, step);
  fields.read("times", step.times, read_times);
  fields.read("chance", step.chance, read_ratio);
  if (!step.sends_success_status()) step.commit_after.reset();
  fields.read("commit", step.commit_after, read_commit);
  step.text = describe_step(step);
  return step;
}

}  // namespace faultdrill
