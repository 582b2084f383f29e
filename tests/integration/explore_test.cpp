#include <nlohmann/json.hpp>

#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

using testing::UnorderedElementsAre;

class PlantedDefects : public testing::Test {
 protected:
  Drill explore(const std::string& defects, const std::string& tool, const std::string& depth, int cases) {
    defects_ = "DEFECTS=" + defects;
    return drill({"explore", "-c", stack_, "--seed", "7", "--out", files_.path(), "--tool", tool, "--depth", depth,
                  "--cases", std::to_string(cases), "--jobs", "1"},
                 {defects_});
  }
  Drill run_found() { return drill({"run", files_.path(), "-c", stack_, "--seed", "9"}, {defects_}); }

  [[nodiscard]] std::vector<std::string> found() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(files_.path())) names.push_back(entry.path().stem());
    return names;
  }

 private:
  std::string stack_ = source_path("tests/stacks/sequences/faultdrill.yaml");
  std::string defects_;
  Scratch files_;
};

// bench/explore runs every defect, and shows that the catalog misses it.
TEST_F(PlantedDefects, OfTwoFaultsAreFoundAndShrunk) {
  const Drill run = explore("reconnects-with-a-new-key", "send_invoice", "2", 140);
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(found(), UnorderedElementsAre("faithful-retries-502-reset", "no-duplicate-effects-502-commit+reset"));
}

TEST_F(PlantedDefects, OfThreeFaultsAreFoundAmongTheMerged) {
  const Drill run = explore("flapping-earns-an-attempt,throttled-keeps-its-own-pace", "get_invoice", "3", 1900);
  EXPECT_THAT(found(), UnorderedElementsAre("bounded-attempts-503-429-503", "honors-retry-after-429-503wait")) << run;
}

TEST_F(PlantedDefects, ThatNeedOverlappingCallsAreFound) {
  const Drill run = explore("key-is-shared", "send_invoice", "1", 34);
  EXPECT_THAT(found(), Contains("faithful-retries-503-beside-ok")) << run;
  EXPECT_THAT(run_found().with("fail"), Contains("faithful-retries"));
}

TEST_F(PlantedDefects, ThatOneCallLeavesForTheNextAreFound) {
  const Drill run = explore("lockout-is-remembered", "get_invoice", "1", 21);
  EXPECT_THAT(found(), ElementsAre(EndsWith("-403-then-404"))) << run;
}

TEST_F(PlantedDefects, ThatCrashTheStackAreFoundAndTheSearchGoesOn) {
  const Drill run = explore("crashes", "get_invoice", "1", 21);
  EXPECT_THAT(found(), ElementsAre(EndsWith("-403"))) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("stopped"), HasSubstr("exhaustive to depth 1")));
}

TEST_F(PlantedDefects, ThatNoFreshStackShowsAreNotFailures) {
  const Drill run = explore("wears-out", "get_invoice", "1", 21);
  EXPECT_EQ(run.status, 3) << run;
  EXPECT_THAT(run.summaries.at("truthful-outcome"), StartsWith("unconfirmed"));
  EXPECT_THAT(found(), IsEmpty());
}

}  // namespace
}  // namespace faultdrill::test
