#include "common/history/index.hpp"
#include "common/history/reader.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

TEST(Nginx, DuplicatesAWriteOnlyWithNonIdempotent) {
  const Drill resends = drill_file("examples/nginx/resends.yaml", {"--check", "no-duplicate-effects"});
  EXPECT_EQ(resends.status, 1) << resends;
  EXPECT_EQ(resends.summaries.at("no-duplicate-effects"), "2 commits for 1 intent");
  const Drill safe = drill_file("examples/nginx/safe.yaml", {"--check", "no-duplicate-effects"});
  EXPECT_EQ(safe.status, 0) << safe;
}

TEST(Nginx, FailsTheCatalogOnlyOnADrip) {
  const Drill run = drill_file("examples/nginx/safe.yaml");
  EXPECT_THAT(run.with("fail"), ElementsAre("meets-deadline")) << run;
  EXPECT_THAT(run.with("inconclusive"), IsEmpty()) << run;
}

struct Proxy {
  std::string name;
  std::string checks;
  /// What the proxy logs for each call that it rejects.
  std::string logged;
  /// A change that breaks the promise.
  Pair change;
};

class Shedding : public testing::TestWithParam<Proxy> {
 protected:
  static std::string stack_text() { return read_file(source_path("examples/" + GetParam().name + ".yaml"), 1 << 20); }
};

size_t rejections_in(const std::filesystem::path& folder) {
  size_t rejected = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const History history = read_history(file);
    rejected += std::ranges::count_if(Index(history).calls(), &Call::rejected);
  }
  return rejected;
}

TEST_P(Shedding, PassesAndAgreesWithTheProxysOwnLog) {
  const Scratch scratch;
  std::string text = stack_text();
  replace_all(text, "\n  protocol:", " 2>>" + scratch / "log" + "\n  protocol:");
  const Drill run = drill_text(text, {"--check", GetParam().checks, "--tool", "get_invoice", "--out", scratch / "out"});
  EXPECT_EQ(run.status, 0) << run;
  const std::string log = scratch.read("log");
  const auto logged =
      std::ranges::count_if(split(log, '\n'), [](std::string_view line) { return contains(line, GetParam().logged); });
  EXPECT_GT(logged, 10);
  EXPECT_EQ(logged, rejections_in(scratch / "out"));
}

TEST_P(Shedding, FailsOnceItsSettingsBreakThePromise) {
  std::string text = stack_text();
  replace_all(text, GetParam().change.name, GetParam().change.value);
  const std::string check(split(GetParam().checks, ',').front());
  const Drill run = drill_text(text, {"--check", check, "--tool", "get_invoice"});
  EXPECT_THAT(run.with("fail"), ElementsAre(check)) << run;
}

const std::string kBreakerChecks = "breaker-opens,breaker-probes,breaker-recovers,breaker-isolates";

INSTANTIATE_TEST_SUITE_P(
    Proxies, Shedding,
    testing::Values(Proxy{"nginx/max-fails", kBreakerChecks, "no live upstreams", {"max_fails=3", "max_fails=4"}},
                    Proxy{"nginx/limit-req", "sheds-load", "limiting requests", {"rate=20r/s", "rate=40r/s"}},
                    Proxy{
                        "caddy/faultdrill", kBreakerChecks, "no upstreams available", {"max_fails 3", "max_fails 2"}}),
    kByName);

}  // namespace
}  // namespace faultdrill::test
