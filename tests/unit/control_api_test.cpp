#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <future>
#include <list>

#include "common/base/text.hpp"
#include "tests/support/control.hpp"
#include "tests/support/raw_client.hpp"

namespace faultdrill::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kRoutes = R"(
routes:
  - {name: read, match: "GET /items/{id}"}
  - {name: write, match: POST /items, respond: {status: 201}}
)";
constexpr std::string_view kRawRead = "GET /items/1 HTTP/1.1\r\nHost: x\r\n\r\n";

/// Every item of a paged list.
Json all_pages(const Controlled& server, const std::string& line, const std::string& list) {
  Json items = Json::array();
  for (Json page{{"next", 0}, {"more", true}}; page["more"];) {
    page = server.ask(line + "&from=" + page["next"].dump());
    items.insert(items.end(), page[list].begin(), page[list].end());
  }
  return items;
}

size_t lines_with(const std::filesystem::path& folder, std::string_view part) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string text = read_file(entry.path(), 1 << 30);
    count += std::ranges::count_if(split(text, '\n'), [&](std::string_view line) { return contains(line, part); });
  }
  return count;
}

TEST(ControlApi, SetsAndClearsTheScriptOfOneRoute) {
  const Controlled server(kRoutes);
  server.ask("PUT /script", "{route: write, script: {status: 500, times: forever}}");
  const Json status = server.ask("PUT /script", R"({"route": "read", "script": [503, {"status": 429, "times": 9}]})");
  EXPECT_EQ(status["routes"][0]["script"], "503; then 429 (9 times)");
  EXPECT_EQ(fetch(server.port(), "GET /items/1").status, 503);
  EXPECT_EQ(fetch(server.port(), "GET /items/1").status, 429);
  server.ask("DELETE /script?route=read");
  EXPECT_EQ(fetch(server.port(), "GET /items/1").status, 200);
  EXPECT_EQ(fetch(server.port(), "POST /items").status, 500);
  EXPECT_EQ(server.counter("requests"), 4);
  EXPECT_EQ(server.counter("faults"), 3);
}

TEST(ControlApi, HealingEndsARefusalAndEveryScript) {
  const Controlled server(kRoutes, {"--script", "{status: 503, times: forever}"});
  EXPECT_EQ(server.ask("POST /refuse")["refusing"], true);
  EXPECT_EQ(fetch(server.port(), "GET /items/1").status, 0);
  EXPECT_EQ(server.ask("POST /heal")["refusing"], false);
  EXPECT_EQ(fetch(server.port(), "GET /items/1").status, 200);
  EXPECT_EQ(fetch(server.port(), "POST /items").status, 201);
}

TEST(ControlApi, NewRoutesReachAConnectionThatIsAlreadyOpen) {
  const Controlled server(kRoutes);
  const RawClient open(server.port());
  open.send(kRawRead);
  EXPECT_THAT(open.receive("}").bytes, HasSubstr(" 200 "));
  server.ask("PUT /routes", "routes: [{match: 'GET /*', respond: {status: 202}}]");
  open.send(kRawRead);
  EXPECT_THAT(open.receive("}").bytes, HasSubstr(" 202 "));
  server.ask("PUT /routes", "routes: []");
  EXPECT_EQ(fetch(server.port(), "GET /items/1").status, 404);
  EXPECT_EQ(server.ask("DELETE /routes")["routes"].size(), 2);
}

TEST(ControlApi, ResetForgetsKeysAndEndsHeldRequestsInTheOldHistory) {
  Controlled server(kRoutes);
  const Pairs key{{"Idempotency-Key", "k"}};
  EXPECT_EQ(fetch(server.port(), "POST /items", "a", key).status, 201);
  EXPECT_EQ(fetch(server.port(), "POST /items", "b", key).status, 422);
  server.ask("PUT /script", "script: {delay: 1h, drop: hang}");
  const RawClient held(server.port());
  held.send(kRawRead);
  ASSERT_TRUE(eventually([&] { return server.counter("held_requests") == 1; }));

  EXPECT_EQ(server.ask("POST /reset")["counters"]["requests"], 0);
  EXPECT_EQ(held.receive().end, RawClient::End::rst);
  EXPECT_EQ(fetch(server.port(), "POST /items", "b", key).status, 201);
  server.process().signal(SIGTERM);
  EXPECT_THAT(server.process().wait().err, HasSubstr("4 requests, 2 commits; 2 histories in"));
  EXPECT_THAT(read_file(server.history_path(), 1 << 20), HasSubstr(R"("request":3,"ending":"reset")"));
}

TEST(ControlApi, SessionsShareNothing) {
  const Controlled server(kRoutes);
  const uint16_t one = port_in(server.ask("POST /sessions", "name: one").dump());
  const Json other = server.ask("POST /sessions");
  server.ask("PUT /script?session=one", "script: {status: 503, commit: true, times: forever}");
  const Pairs key{{"Idempotency-Key", "k"}};
  EXPECT_EQ(fetch(one, "POST /items", "a", key).status, 503);
  EXPECT_EQ(fetch(port_in(other.dump()), "POST /items", "b", key).status, 201);
  EXPECT_EQ(server.ask("GET /ledger?session=one")["commits"].size(), 1);
  EXPECT_EQ(server.counter("requests"), 0);

  EXPECT_EQ(fetch(server.control_port(), "POST /sessions", "name: one").status, 409);
  server.ask("DELETE /sessions/one");
  EXPECT_EQ(fetch(one, "GET /items/1").status, 0);
  EXPECT_EQ(server.ask("GET /sessions")["sessions"].size(), 2);
}

TEST(ControlApi, PagesGiveEachEventOnceAndEachCommitItsRequest) {
  const Controlled server(kRoutes);
  server.ask("PUT /script", "{script: [{commit: 50ms}, {commit: true}], repeat: true}");
  for (int number = 1; number <= 40; ++number) fetch(server.port(), "POST /items", "item " + std::to_string(number));
  ASSERT_TRUE(eventually([&] { return server.counter("commits") == 40; }));

  EXPECT_EQ(all_pages(server, "GET /history?limit=7", "events"), server.ask("GET /history")["events"]);
  EXPECT_EQ(all_pages(server, "GET /history?limit=7&event=request,commit", "events").size(), 80);
  const Json ledger = all_pages(server, "GET /ledger?limit=3", "commits");
  EXPECT_EQ(ledger.size(), 40);
  for (const Json& entry : ledger) EXPECT_EQ(entry["request"]["body"], "item " + entry["commit"]["id"].dump());
  EXPECT_EQ(server.ask("GET /history?from=5&limit=1")["events"][0]["event"], "phase");
  EXPECT_EQ(server.ask("GET /history?from=99999999999")["events"].size(), 0);
}

TEST(ControlApi, ChangesUnderLoadLoseNoRequest) {
  Controlled server(kRoutes);
  std::atomic<bool> done = false;
  const auto send = [&] {
    size_t sent = 0;
    const RawClient connection(server.port());
    for (; !done; ++sent) {
      connection.send("POST /items HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n\r\n");
      EXPECT_THAT(connection.receive("}").bytes, testing::ContainsRegex("HTTP/1.1 20[123] "));
    }
    return sent;
  };
  const auto steer = [&] {
    for (int round = 0; round < 15; ++round) {
      server.ask("PUT /routes", "routes: [{match: POST /items, respond: {status: 202}}]");
      server.ask("PUT /script", "script: {status: 203, delay: 1ms, times: forever}");
      for (const char* line : {"GET /ledger", "GET /verdict", "POST /heal", "DELETE /routes"}) server.ask(line);
    }
  };
  auto one = std::async(std::launch::async, send);
  auto other = std::async(std::launch::async, send);
  auto steering = std::async(std::launch::async, steer);
  EXPECT_NO_THROW(steer());
  EXPECT_NO_THROW(steering.get());
  done = true;
  const size_t sent = one.get() + other.get();
  server.process().signal(SIGTERM);
  EXPECT_EQ(server.process().wait().status, 0);
  const auto folder = std::filesystem::path(server.history_path()).parent_path();
  EXPECT_EQ(lines_with(folder, R"("ending":"answered")"), sent);
  EXPECT_EQ(lines_with(folder, R"("event":"commit")"), sent);
}

TEST(ControlApi, AnswersWhileThousandsOfRequestsHang) {
  constexpr size_t kHeld = 2000;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max<rlim_t>(limit.rlim_cur, 2 * kHeld);
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &limit), 0);
  const Controlled server(kRoutes, {"--script", "{drop: hang, times: forever}"});
  std::list<RawClient> held;
  while (held.size() < kHeld) held.emplace_back(server.port()).send(kRawRead);
  ASSERT_TRUE(eventually([&] { return server.counter("held_requests") == kHeld; }));
  EXPECT_EQ(server.ask("GET /health")["status"], "ok");
  server.ask("POST /heal");
  EXPECT_TRUE(eventually([&] { return server.counter("held_requests") == 0; }));
}

TEST(ControlApi, MetricsCountBySessionAndRoute) {
  const Controlled server(R"(routes: [{name: "a\"b\\c\n", match: POST /items, script: 503}])");
  for (int sent = 0; sent < 3; ++sent) fetch(server.port(), "POST /items");
  const std::string text = fetch(server.control_port(), "GET /metrics").body;
  EXPECT_THAT(text,
              HasSubstr("# TYPE faultdrill_commits_total counter\nfaultdrill_commits_total{session=\"default\"} 2\n"));
  EXPECT_THAT(text, HasSubstr(R"(faultdrill_route_faults_total{session="default",route="a\"b\\c\\n"} 1)"));
}

TEST(ControlApi, ATemporaryHistoryGoesWithItsResetAndWithTheServer) {
  const Scratch temporary;
  Child server({program_path(), "serve", "--port", "0"}, {"TMPDIR=" + temporary.path().string()});
  ASSERT_TRUE(eventually([&] { return contains(server.out(), "\nseed "); }));
  const uint16_t control = port_in(split(server.out(), '\n')[1]);
  fetch(port_in(server.out()), "GET /");
  const std::string file = fetch(control, "GET /status").json()["history"]["file"];
  EXPECT_THAT(read_file(file, 1 << 20), HasSubstr(R"("event":"request")"));
  fetch(control, "POST /reset");
  EXPECT_TRUE(eventually([&] { return !std::filesystem::exists(file); }));
  server.signal(SIGTERM);
  EXPECT_THAT(server.wait().err, Not(HasSubstr("history")));
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

TEST(ControlApi, ABusyControlPortIsAnError) {
  const Controlled first("");
  const Finished second = faultdrill({"serve", "--port", "0", "--control-port", std::to_string(first.control_port())});
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("the control API cannot listen on 127.0.0.1:"));
  EXPECT_THAT(second.err, HasSubstr("in use"));
}

}  // namespace
}  // namespace faultdrill::test
