#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "tests/support/drill.hpp"

namespace faultdrill::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const std::string kCarelessFile = "examples/gateway/careless.yaml";
const std::string kSoundFile = "examples/gateway/sound.yaml";

/// Every verdict, by scenario, check and tool.
std::map<std::string, std::string> all_verdicts(const Drill& drill) {
  std::map<std::string, std::string> verdicts;
  const Json report = parse_json(drill.json);
  for (const Json& scenario : report["scenarios"]) {
    for (const Json& check : scenario["checks"]) {
      for (const Json& tool : check["tools"])
        verdicts[dump_json({scenario["name"], check["name"], tool["tool"]})] = tool["verdict"];
    }
  }
  return verdicts;
}

class Shards : public testing::Test {
 protected:
  /// Four jobs, with no --seed.
  Drill run(const std::string& stack, const std::string& shard, const std::string& out = "out") {
    return drill(
        {"run", "outage", "server-errors", "-c", source_path(stack), "--shard", shard, "--out", scratch_ / out});
  }
  Drill check(const std::string& path = "out") { return drill({"check", scratch_ / path}); }

  static void expect_refused(const Drill& drill, const std::string& cause) {
    EXPECT_EQ(drill.status, 2) << drill;
    EXPECT_NE(drill.verdict, "pass");
    EXPECT_THAT(drill.err, HasSubstr(cause));
  }

  Scratch scratch_;
};

TEST_F(Shards, MergedGiveTheVerdictsOfOneRun) {
  const Drill whole = drill_file(kCarelessFile);
  size_t judged = 0;
  for (const std::string shard : {"1", "2", "3"})
    judged +=
        all_verdicts(drill_file(kCarelessFile, {"--shard", shard + "/3", "--out", scratch_ / ("out/" + shard)})).size();
  const Drill merged = check();
  EXPECT_EQ(merged.status, 1) << merged;
  EXPECT_EQ(all_verdicts(merged), all_verdicts(whole));
  EXPECT_EQ(judged, all_verdicts(whole).size());
}

TEST_F(Shards, MergeWithNoSeedButNotWithOneMissing) {
  EXPECT_THAT(run(kSoundFile, "1/2").out, HasSubstr("shard 1/2"));
  expect_refused(check(), "missing shard 2/2");
  expect_refused(drill({"check", scratch_ / "out", "--inconclusive", "warn"}), "missing shard 2/2");
  std::vector<std::string> by_name{"check"};
  for (const auto& entry : fs::directory_iterator(scratch_ / "out")) by_name.push_back(entry.path());
  expect_refused(drill(by_name), "missing shard 2/2");
  run(kSoundFile, "2/2");
  EXPECT_EQ(check().status, 0);
}

TEST_F(Shards, AFolderNeedsEveryHistoryButOneFileStandsAlone) {
  run(kSoundFile, "1/1");
  scratch_.write("out/outage.get_invoice.jsonl", "");
  expect_refused(check(), "it has 3 of its 4 histories");
  EXPECT_EQ(check("out/server-errors.get_invoice.jsonl").status, 0);
}

TEST_F(Shards, OfOtherStackFilesOrSeedsDoNotMerge) {
  run(kSoundFile, "1/2", "out/1");
  run(kCarelessFile, "2/2", "out/2");
  expect_refused(check(), "are of different runs");
  drill_file(kSoundFile, {"outage", "--shard", "1/2", "--seed", "1", "--out", scratch_ / "out/1"});
  drill_file(kSoundFile, {"outage", "--shard", "2/2", "--seed", "2", "--out", scratch_ / "out/2"});
  expect_refused(check(), "are of different runs");
}

TEST_F(Shards, ARepeatedJobIsRefusedButAFileNamedTwiceIsNot) {
  run(kSoundFile, "1/1", "out/1");
  EXPECT_EQ(drill({"check", scratch_ / "out", scratch_ / "out/./1"}).status, 0);
  run(kSoundFile, "1/1", "out/2");
  expect_refused(check(), "are of the same job");
}

TEST_F(Shards, ARunReplacesEarlierHistoriesAndNothingElse) {
  drill_file(kCarelessFile, {"lost-write", "--out", scratch_ / "out"});
  fs::copy(scratch_ / "out/lost-write.send_invoice.jsonl", scratch_ / "out/kept.jsonl");
  scratch_.write("out/notes.jsonl", "{\"mine\": true}\n");
  run(kSoundFile, "1/1");
  EXPECT_FALSE(fs::exists(scratch_ / "out/lost-write.send_invoice.jsonl"));
  expect_refused(check(), "kept.jsonl");
  ASSERT_TRUE(fs::remove(scratch_ / "out/kept.jsonl"));
  EXPECT_EQ(check().status, 0);
  EXPECT_EQ(scratch_.read("out/notes.jsonl"), "{\"mine\": true}\n");
}

TEST_F(Shards, AStackThatDoesNotStartLeavesNoEarlierPass) {
  run(kSoundFile, "1/1");
  EXPECT_EQ(drill_text("stack: {command: 'false'}\n" + kInvoiceTools, {"--out", scratch_ / "out"}).status, 2);
  expect_refused(check(), "holds no .jsonl file");
}

TEST_F(Shards, OneLeftFromAnEarlierRoundIsRefused) {
  for (const char* shard : {"1/2", "2/2", "1/2", "1/2"}) run(kSoundFile, shard);
  expect_refused(check(), "shard 2/2 is left from an earlier run");
  run(kSoundFile, "2/2");
  EXPECT_EQ(check().status, 0);
}

TEST_F(Shards, OneWithNoJobJudgesNothing) {
  run(kSoundFile, "1/1");
  const Drill empty = run(kSoundFile, "9/9");
  EXPECT_EQ(empty.status, 3);
  EXPECT_THAT(empty.out, HasSubstr("nothing was judged"));
  expect_refused(check(), "holds no .jsonl file");
}

TEST_F(Shards, BadOnesAreRefused) {
  for (const char* shard : {"0/2", "3/2", "2", "1/2/2", "a/b", "1/99999999999"})
    expect_refused(run(kSoundFile, shard), "--shard takes I/N");
}

TEST_F(Shards, AHistoryWithoutTheLaterKeysIsStillJudged) {
  run(kSoundFile, "1/1");
  const std::string text = scratch_.read("out/outage.get_invoice.jsonl");
  Json first = parse_json(text.substr(0, text.find('\n')));
  ASSERT_EQ(first.erase("part") + first.erase("known"), 2);
  scratch_.write("old/outage.jsonl", dump_json(first) + text.substr(text.find('\n')));
  EXPECT_EQ(check("old").status, 0);
}

}  // namespace
}  // namespace faultdrill::test
