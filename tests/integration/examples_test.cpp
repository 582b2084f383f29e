#include "common/net/listener.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/raw_client.hpp"

namespace faultdrill::test {
namespace {

struct Sound {
  std::string name;
  std::string era;
  size_t passes;
};

class SoundExample : public testing::TestWithParam<Sound> {};

TEST_P(SoundExample, PassesTheCatalog) {
  const Drill run = drill_file("examples/" + GetParam().name + ".yaml", {"--verbose"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_EQ(run.with("pass").size(), GetParam().passes);
  EXPECT_THAT(run.err, HasSubstr("in the " + GetParam().era + " era"));
}

INSTANTIATE_TEST_SUITE_P(
    Examples, SoundExample,
    testing::Values(Sound{"typescript-sdk/stdio", "modern", 12}, Sound{"typescript-sdk/http", "modern", 12},
                    Sound{"typescript-sdk/handshake-stdio", "handshake", 12},
                    Sound{"typescript-sdk/handshake-http", "handshake", 12},
                    Sound{"python-tenacity/faultdrill", "handshake", 12}, Sound{"cockatiel/faultdrill", "modern", 16},
                    Sound{"opossum/faultdrill", "modern", 16}, Sound{"runbook-wrapper/mended", "handshake", 17}),
    kByName);

struct Library {
  std::string name;
  std::string check;
  std::string observed;
};

class LibraryFault : public testing::TestWithParam<Library> {
 protected:
  static Drill judge(const std::string& variant) {
    return drill_file("examples/libraries/" + GetParam().name + "/" + variant + ".yaml", {"--check", GetParam().check});
  }
};

TEST_P(LibraryFault, FailsItsCheck) {
  const Drill run = judge("faulty");
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.summaries.at(GetParam().check), HasSubstr(GetParam().observed));
}

TEST_P(LibraryFault, PassesOnceMended) {
  const Drill run = judge("mended");
  EXPECT_EQ(run.status, 0) << run;
}

INSTANTIATE_TEST_SUITE_P(Examples, LibraryFault,
                         testing::Values(Library{"axios-retry", "no-duplicate-effects", "2 commits"},
                                         Library{"undici", "honors-retry-after", "(date)"},
                                         Library{"p-retry-openai", "bounded-attempts", "attempts for 1 call"},
                                         Library{"got", "meets-deadline", "no answer"},
                                         Library{"opossum", "breaker-opens", "no call was rejected"}),
                         kByName);

TEST(Examples, TheRunbookWrapperIsCaughtOnEachOfItsFaults) {
  const std::vector<std::array<std::string, 3>> faults{
      {"breaker-half-open", "breaker-probes", "5 calls were let through at once"},
      {"breaker-trip", "breaker-opens", "in breaker-trip: reset"},
      {"breaker-client-errors", "breaker-isolates", "with 404"},
      {"breaker-late-success", "breaker-probes", "after it opened"},
      {"dripped-body", "meets-deadline", "no answer within"},
      {"silent-write", "reconciles-lost-writes", "told only that it failed"}};
  for (const auto& [scenario, check, observed] : faults) {
    const Drill run = drill_file("examples/runbook-wrapper/faulty.yaml", {scenario, "--check", check});
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_THAT(run.out, HasSubstr(observed));
  }
}

TEST(Examples, AStackThatIsAlreadyRunningIsResetAndJudged) {
  const PortClaim mcp;
  const PortClaim crm;
  const std::vector<std::string> variables{
      "MCP_PORT=" + std::to_string(mcp.port()), "CRM_PORT=" + std::to_string(crm.port()), "MCP_TOKEN=sandbox-token",
      "PORT=" + std::to_string(mcp.port()), "CRM_URL=http://127.0.0.1:" + std::to_string(crm.port())};
  const Child server({"node", source_path("examples/sandbox/server.mjs")}, variables);
  ASSERT_TRUE(eventually([&] { return !RawClient(mcp.port()).refused(); }));
  const Scratch scratch;
  const Drill run = drill_file("examples/sandbox/faultdrill.yaml",
                               {"lost-write", "outage", "--tool", "send_invoice", "--out", scratch.path()}, variables);
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(scratch.read("lost-write.send_invoice.jsonl"),
              AllOf(HasSubstr("/oauth/token"), Not(HasSubstr("crm-access-token")), Not(HasSubstr("sandbox-token"))));
}

}  // namespace
}  // namespace faultdrill::test
