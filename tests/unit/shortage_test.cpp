#include <fmt/format.h>

#include <csignal>
#include <list>

#include "common/history/reader.hpp"
#include "fakebackend/recent.hpp"
#include "tests/support/control.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/raw_client.hpp"

namespace faultdrill::test {
namespace {

/// `limit` is the options of the shell's ulimit.
std::vector<std::string> under_limit(const std::string& limit, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"/bin/sh", "-c", "ulimit " + limit + R"(; exec "$0" "$@")", program_path()});
  return arguments;
}

const std::string kSoundStack = source_path("examples/gateway/sound.yaml");

TEST(Shortage, OfDescriptorsIsAnErrorAndNeverAFailure) {
  Scratch scratch;
  const std::string crowd = scratch.write(
      "crowd.yaml",
      "{tools: read, checks: meets-deadline, phases: [{script: {delay: 1s}, traffic: {concurrency: 50}}]}");
  // Which call meets the limit depends on the limit.
  for (int limit = 30; limit < 38; ++limit) {
    const Finished run = Child(under_limit(fmt::format("-n {}", limit), {"run", crowd, "-c", kSoundStack})).wait();
    EXPECT_EQ(run.status, 2) << limit << run.out << run.err;
    EXPECT_THAT(run.out + run.err, HasSubstr(fmt::format("the limit is {}; raise it with ulimit -n", limit)));
  }
}

TEST(Shortage, OfDescriptorsMakesServeWarnAndCarryOn) {
  Child server(under_limit("-n 32", {"serve", "--port", "0"}));
  ASSERT_TRUE(eventually([&] { return contains(server.out(), "seed"); }));
  std::list<RawClient> clients;
  while (clients.size() < 40) clients.emplace_back(port_in(server.out())).send("GET / HTTP/1.1\r\n\r\n");
  for (; !clients.empty(); clients.pop_front()) EXPECT_THAT(clients.front().receive("}").bytes, HasSubstr("200 OK"));
  server.signal(SIGTERM);
  const Finished ended = server.wait();
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(ended.err, HasSubstr("40 requests"));
}

TEST(Shortage, OfDiskIsAnErrorAndLeavesAHistoryThatCannotPass) {
  const Scratch scratch;
  const Finished run = Child(under_limit("-f 16", {"run", "partial-outage", "--tool", "get_invoice", "-c", kSoundStack,
                                                   "--out", scratch / "out"}))
                           .wait();
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.out + run.err, AllOf(HasSubstr("cannot write"), HasSubstr("File too large")));
  EXPECT_EQ(drill({"check", scratch / "out"}).verdict, "inconclusive");

  const Finished report = faultdrill({"run", "outage", "-c", kSoundStack, "--json", "/dev/full"});
  EXPECT_EQ(report.status, 2);
  EXPECT_THAT(report.err, HasSubstr("cannot write /dev/full: No space left on device"));
}

TEST(Shortage, OfAPortNamesItInEachCommand) {
  const Served holder("");
  const std::string port = std::to_string(holder.port());
  Scratch scratch;
  const std::string stack = scratch.write("s.yaml", gateway_stack("{}") + "backend: {listen: " + port + "}");
  for (const auto& command : std::vector<std::vector<std::string>>{
           {"serve", "--port", port},
           {"gateway", scratch.write("p.yaml", "{}"), "--backend", "http://127.0.0.1:" + port, "--port", port},
           {"run", "-c", stack}}) {
    const Finished run = faultdrill(command);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("cannot listen on 127.0.0.1:" + port + ": Address already in use"));
  }
}

TEST(Recent, ForgetsWhatWasUnusedForLongestButNothingPinned) {
  Recent<int> values(3500);
  values.put("pinned", 0, 1000, true);
  for (const char* name : {"a", "b", "c"}) values.put(name, 1, 900, false);
  ASSERT_NE(values.find("a"), nullptr);
  values.put("c", 2, 900, false);
  values.put("d", 3, 900, false);
  EXPECT_EQ(values.find("b"), nullptr);
  for (const char* name : {"pinned", "a", "c", "d"}) ASSERT_NE(values.find(name), nullptr) << name;
  EXPECT_EQ(*values.find("c"), 2);
}

}  // namespace
}  // namespace faultdrill::test
