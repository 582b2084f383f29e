#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/random_policy.hpp"

namespace faultdrill::test {
namespace {

struct Inspected : Finished {
  Json report;

  /// From the read tool's part of the report.
  [[nodiscard]] const Json& operator[](const std::string& path) const {
    return json_at(report, "tools.get_invoice." + path);
  }
};

Inspected inspect_file(const std::string& path, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"inspect", "-c", path, "--json", "-"});
  if (std::ranges::count(more, "--seed") == 0) more.insert(more.end(), {"--seed", "7"});
  Inspected inspected{faultdrill(std::move(more))};
  inspected.report = parse_json(inspected.out);
  return inspected;
}

Inspected inspect_text(const std::string& stack_text, const std::vector<std::string>& more = {}) {
  Scratch scratch;
  return inspect_file(scratch.write("stack.yaml", stack_text), more);
}

bool holds(const Json& range, double truth) {
  return range.is_object() && range["low"] <= truth + 1e-4 &&
         (range["high"].is_null() || range["high"] >= truth - 1e-4);
}
bool is_exact(const Json& range, double truth) { return holds(range, truth) && range["low"] == range["high"]; }
/// Within 5%, or in a range whose ends are within a quarter of the truth.
bool is_close(const Json& range, double truth) {
  if (!holds(range, truth) || range["high"].is_null()) return false;
  return std::abs(range["value"].get<double>() / truth - 1) <= 0.05 ||
         (range["low"] >= 0.75 * truth && range["high"] <= 1.25 * truth);
}

struct Score {
  /// Claims that are not true.
  std::vector<std::string> wrong;
  /// What was not measured, or only vaguely.
  std::vector<std::string> vague;
};

Score score(const RandomPolicy& policy, const Inspected& found) {
  Score score;
  const auto note = [&](const std::string& path, bool is_true, bool is_sharp) {
    if (!is_sharp)
      (is_true || found[path].is_null() ? score.vague : score.wrong).push_back(path + " " + dump_json(found[path]));
  };
  for (const auto& [path, truth] : policy.counts) note(path, holds(found[path], truth), is_exact(found[path], truth));
  for (const auto& [path, truth] : policy.amounts) note(path, holds(found[path], truth), is_close(found[path], truth));
  for (const auto& [path, truth] : policy.words)
    note(path, found[path] == "either" || found[path] == "unclear", found[path] == truth);
  for (const std::string& path : policy.absent)
    note(path, false, found[path].is_null() || found[path + ".seen"] == false);
  return score;
}

int number_from(const char* variable, int otherwise) {
  return parse_number<int>(std::getenv(variable) ? std::getenv(variable) : "").value_or(otherwise);
}

// bench/inspect runs this on other seeds.
TEST(Inspect, ReadsRandomPolicies) {
  const int first = number_from("FIRST_SEED", 0);
  const int policies = number_from("POLICIES", 100);
  int sharp = 0;
  for (int seed = first; seed < first + policies; ++seed) {
    const RandomPolicy policy(seed);
    const Inspected found = inspect_text(policy.stack_text(), {"--seed", std::to_string(seed)});
    const auto [wrong, vague] = score(policy, found);
    const std::string title = fmt::format("seed {}, {}", seed, split(policy.stack_text(), '\n').front());
    EXPECT_EQ(found.status, 0) << title << found.err;
    EXPECT_THAT(wrong, IsEmpty()) << title;
    if (!vague.empty()) fmt::print("{}\n  vague: {}\n", title, join(vague, "; "));
    sharp += wrong.empty() && vague.empty();
  }
  fmt::print("{} of {} policies were read in full\n", sharp, policies);
  EXPECT_GE(sharp, 0.95 * policies);
}

/// The block that the terminal shows.
std::string pasted_promises(const Inspected& found) {
  const size_t start = found.err.find("\npromises:");
  return found.err.substr(start, found.err.find("\n\n", start) - start) + "\n";
}

TEST(Inspect, GivesPromisesThatRunPasses) {
  const int first = number_from("FIRST_SEED", 0);
  for (int seed = first; seed < first + number_from("POLICIES", 4); ++seed) {
    const std::string stack = RandomPolicy(seed).stack_text();
    // With no deadline, it would wait out any Retry-After.
    if (!contains(stack, "deadline")) continue;
    const std::string promised = stack + pasted_promises(inspect_text(stack));
    const Drill run = drill_text(promised);
    EXPECT_THAT(run.with("fail"), IsEmpty()) << promised << run;
    EXPECT_GE(run.with("pass").size(), 7) << promised << run;
    EXPECT_EQ(dump_json(inspect_text(promised).report["differences"]), "[]") << promised;
  }
}

TEST(Inspect, ComparesPromisesAndIsNotLedByThem) {
  const std::string policy =
      "{deadline: 20s, attempt_timeout: 2s, retry: {attempts: 4, jitter: none, retry_after: seconds}, "
      "breaker: {opens_after: 6, open_for: 90s}}";
  const Inspected found = inspect_text(gateway_stack(
      policy, "{attempts: 2, deadline: 1s, retry_after: [seconds, date], breaker: {opens_after: 6, open_for: 5s}}"));
  EXPECT_EQ(dump_json(found.report["promises"]), dump_json(inspect_text(gateway_stack(policy)).report["promises"]));
  std::vector<std::string> differences;
  for (const Json& each : found.report["differences"])
    differences.push_back(json_text(each["promise"]) + " " + json_text(each["measured"]));
  EXPECT_THAT(differences,
              ElementsAre("attempts 4", "deadline 20 s", "retry_after ignores date", "breaker.open_for 90 s"));
}

TEST(Inspect, SaysAtLeastWhereAttemptsAreHidden) {
  for (const char* policy : {"{deadline: 5s, retry: {attempts: 6, backoff: 1s, jitter: none}}",
                             "{retry: {attempts: 6, on: 503, jitter: none}, breaker: {opens_after: 3, window: 60s}}"}) {
    const Inspected found = inspect_text(gateway_stack(policy));
    EXPECT_EQ(dump_json(found["attempts"]), R"({"high":null,"low":3,"seen":true,"value":3})") << policy;
    EXPECT_THAT(found.err, HasSubstr("at least 3"));
  }
}

TEST(Inspect, SeesAttemptsPastABreakerThatCountsThem) {
  const Inspected found =
      inspect_text(gateway_stack("{retry: {attempts: 5, on: 503, jitter: none}, breaker: {opens_after: 2}}"));
  EXPECT_TRUE(is_exact(found["attempts"], 5)) << found.err;
}

// Its headers are dripped over just a few more ticks than they have bytes.
TEST(Inspect, ReadsAFiveSecondDeadline) {
  const Inspected found = inspect_text(
      "stack: {protocol: http, policy: {deadline: 5s, attempt_timeout: 1s, retry: {jitter: none}}}\n" + kInvoiceTools,
      {"--tool", "get_invoice"});
  EXPECT_TRUE(is_close(found["total_timeout_s"], 5)) << found.err;
}

TEST(Inspect, DoesNotTakeALimiterForABreaker) {
  const Inspected found = inspect_text(gateway_stack("{retry: {}, rate_limit: {rate: 5/s, burst: 10}}"));
  EXPECT_TRUE(found.report["promises"].count("breaker") == 0 && is_exact(found["attempts"], 3)) << found.err;
  EXPECT_THAT(found.err, HasSubstr("rate: 5/1s\n  burst: 10\n"));
}

TEST(Inspect, SeesWhetherAKeyIsKeptOnRetries) {
  const auto key_use = [](const char* policy) {
    return json_text(json_at(inspect_text(gateway_stack(policy), {"--tool", "send_invoice"}).report,
                             "tools.send_invoice.idempotency_key"));
  };
  EXPECT_EQ(key_use("{retry: {}}"), "none");
  EXPECT_EQ(key_use("{retry: {}, idempotency_key: true}"), "stable");
  EXPECT_EQ(key_use("[{retry: {writes: always}}, {idempotency_key: true}]"), "changes");
}

TEST(Inspect, SharesAColumnBetweenToolsThatAreAlikeAndKeepsHistories) {
  Scratch scratch;
  const std::string stack = gateway_stack("{retry: {jitter: none}}") + "  get_note: {backend: 'GET /notes/{id}'}\n";
  const Inspected found = inspect_text(stack, {"--out", scratch / "out"});
  EXPECT_THAT(found.err, HasSubstr("get_invoice (read), get_note (read)  "));
  EXPECT_THAT(scratch.read("out/inspect-retries.get_note.jsonl"), HasSubstr("\"complete\""));
}

TEST(Inspect, RefusesAnUnknownToolAndUnprovenWrites) {
  const Inspected unknown = inspect_text(gateway_stack("{}"), {"--tool", "get_invoce"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("did you mean \"get_invoice\""));
  const Inspected writes = inspect_text("stack: {command: 'true'}\ntools: {pay: {backend: POST /payments}}\n");
  EXPECT_EQ(writes.status, 2);
  EXPECT_THAT(writes.err, HasSubstr("--allow-writes"));
}

// The values are those in urllib3/util/retry.py. bench/inspect reads the other libraries.
TEST(Inspect, ReadsTheDefaultsOfUrllib3) {
  const Inspected found = inspect_file(source_path("examples/defaults/urllib3.yaml"), {"--tool", "get_invoice"});
  EXPECT_TRUE(is_exact(found["attempts_by_fault.reset"], 11)) << found.err;
  EXPECT_TRUE(is_exact(found["attempts_by_fault.503"], 1)) << found.err;
  EXPECT_EQ(dump_json(found["retry_after.forms"]), R"({"date":"waits","seconds":"waits"})") << found.err;
  EXPECT_EQ(dump_json(found["header_timeout_s.seen"]), "false") << found.err;
}

}  // namespace
}  // namespace faultdrill::test
