#include <csignal>

#include "common/history/index.hpp"
#include "common/history/reader.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/program.hpp"
#include "tests/support/raw_client.hpp"

namespace faultdrill::test {
namespace {

using End = RawClient::End;

const std::string kGet = "GET /x HTTP/1.1\r\nHost: h\r\n\r\n";
const std::string kPost = "POST /x HTTP/1.1\r\nHost: h\r\nConnection: close\r\nContent-Length: 2\r\n\r\n{}";

RawClient::Received exchange(const std::string& script, Duration per_read = 30s) {
  const Served served("", {"--script", script});
  const RawClient client(served.port());
  client.send(kPost);
  return client.receive("", per_read);
}

struct Drop {
  std::string name;
  End end;
};

class Dropped : public testing::TestWithParam<Drop> {
 protected:
  static RawClient::Received at(const std::string& where) {
    const RawClient::Received got =
        exchange("{drop: " + GetParam().name + ", at: " + where + "}", GetParam().end == End::timeout ? 1s : 30s);
    EXPECT_EQ(got.end, GetParam().end);
    return got;
  }
};

TEST_P(Dropped, BeforeAnyByte) { EXPECT_EQ(at("response").bytes, ""); }

TEST_P(Dropped, InTheHeaders) {
  EXPECT_THAT(at("headers").bytes, AllOf(StartsWith("HTTP/1.1 200 OK\r\n"), Not(HasSubstr("\r\n\r\n"))));
}

TEST_P(Dropped, InTheBody) {
  EXPECT_THAT(at("body").bytes, AllOf(HasSubstr("\r\n\r\n{\"start\""), Not(HasSubstr("fdend"))));
}

INSTANTIATE_TEST_SUITE_P(Wire, Dropped,
                         testing::Values(Drop{"reset", End::rst}, Drop{"close", End::fin}, Drop{"hang", End::timeout}),
                         kByName);

TEST(Wire, GarbageIsNotHttp) {
  const RawClient::Received got = exchange("garbage");
  EXPECT_THAT(got.bytes, AllOf(Not(IsEmpty()), Not(HasSubstr("HTTP"))));
  EXPECT_EQ(got.end, End::fin);
}

TEST(Wire, ADropInTheRequestComesBeforeItsBody) {
  const Served served("", {"--script", "{drop: reset, at: request}"});
  const RawClient client(served.port());
  client.send("POST /x HTTP/1.1\r\nHost: h\r\nContent-Length: 100000\r\n\r\nstart");
  EXPECT_EQ(client.receive().end, End::rst);
}

TEST(Wire, SilenceTripsAPerReadTimeout) {
  const RawClient::Received got = exchange("{delay: 1m}", 300ms);
  EXPECT_EQ(got.end, End::timeout);
  EXPECT_EQ(got.bytes, "");
}

TEST(Wire, ADripOutlastsAPerReadTimeoutWithoutTrippingIt) {
  for (const std::string part : {"slow_headers", "slow_body"}) {
    Served served("", {"--script", "{" + part + ": 2s}"});
    const RawClient client(served.port());
    client.send(kPost);
    const RawClient::Received got = client.receive("", 1s);
    EXPECT_EQ(got.end, End::fin) << part;
    EXPECT_THAT(got.bytes, AllOf(StartsWith("HTTP/1.1 200 OK"), EndsWith("\"fdend1x\"}")));
    served.process().signal(SIGINT);
    served.process().wait();
    const History history = read_history(served.history_path());
    const Index index(history);
    EXPECT_GE(index.requests().at(0).end() - index.requests().at(0).start(), 2s);
  }
}

TEST(Wire, RefusesConnectionsAndThenListensAgain) {
  const Served served("{routes: [{match: GET /x}], refuse: {for: 2s}}");
  EXPECT_TRUE(RawClient(served.port()).refused());
  EXPECT_TRUE(eventually([&] { return !RawClient(served.port()).refused(); }));
}

TEST(Wire, CommitCrossesEveryFault) {
  const std::vector<std::pair<std::string, bool>> faults{{"status: 503", false},
                                                         {"delay: 1m", true},
                                                         {"slow_headers: 1m", true},
                                                         {"slow_body: 1m", true},
                                                         {"drop: reset", false},
                                                         {"drop: close", false},
                                                         {"drop: hang", false},
                                                         {"drop: garbage", false},
                                                         {"drop: reset, at: headers", true},
                                                         {"drop: close, at: body", true},
                                                         {"drop: reset, at: request", false},
                                                         {"status: 500, drop: close, at: body", false}};
  std::vector<std::string> steps;
  std::vector<bool> expected;
  for (const auto& [fault, by_default] : faults) {
    steps.insert(steps.end(), {"{" + fault + "}", "{" + fault + ", commit: true}", "{" + fault + ", commit: false}",
                               "{" + fault + ", commit: 100ms}"});
    expected.insert(expected.end(), {by_default, true, false, true});
  }
  const Served served("", {"--script", "[" + join(steps, ",") + "]"});
  const auto saved = [&] { return read_history(served.history_path()); };
  for (size_t sent = 1; sent <= steps.size(); ++sent) {
    const RawClient client(served.port());
    client.send(kPost);
    ASSERT_TRUE(eventually([&] { return saved().all<RequestArrived>().size() == sent; }));
  }
  ASSERT_TRUE(eventually([&] { return std::ssize(saved().all<Committed>()) >= std::ranges::count(expected, true); }));
  const History history = saved();
  const Index index(history);
  for (size_t step = 0; step < steps.size(); ++step) {
    const Attempt& attempt = index.requests()[step];
    ASSERT_EQ(attempt.commit != nullptr, expected[step]) << steps[step];
    EXPECT_TRUE(!contains(steps[step], "100ms") || attempt.commit->t - attempt.start() >= 100ms) << steps[step];
  }
}

TEST(Wire, RecordsArrivalAtOnceAndTheHangUpWhenItComes) {
  const Served served("", {"--script", "hang"});
  const auto saved = [&] { return read_history(served.history_path()); };
  {
    const RawClient client(served.port());
    client.send(kGet);
    ASSERT_TRUE(eventually([&] { return saved().all<RequestArrived>().size() == 1; }));
    EXPECT_TRUE(saved().all<ResponseEnded>().empty());
  }
  ASSERT_TRUE(eventually([&] { return saved().all<ResponseEnded>().size() == 1; }));
  EXPECT_EQ(saved().all<ResponseEnded>()[0].ending, Ending::client_left);
}

TEST(Http, AnswersPipelinedRequestsInOrderAndHeadWithNoBody) {
  const Served served("", {"--script", "[{delay: 50ms}]"});
  const RawClient client(served.port());
  client.send(kGet + "HEAD /x HTTP/1.1\r\nHost: h\r\n\r\n" + kPost);
  const RawClient::Received got = client.receive();
  EXPECT_THAT(got.bytes, testing::ContainsRegex(
                             "fdend1x\"\\}HTTP/1.1 200 OK[^{]*Content-Length: [1-9][^{]*HTTP/1.1 200 OK.*fdend3x"));
  EXPECT_EQ(got.end, End::fin);
}

TEST(Http, AsksForAChunkedBodyWith100Continue) {
  const Served served(R"(routes: [{match: POST /x, respond: {body: "<{{body.a}}>"}}])");
  const RawClient client(served.port());
  client.send("POST /x HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
  EXPECT_EQ(client.receive("\r\n\r\n").bytes, "HTTP/1.1 100 Continue\r\n\r\n");
  client.send("5\r\n{\"a\":\r\n4\r\n\"b\"}\r\n0\r\n\r\n");
  EXPECT_THAT(client.receive(">").bytes, EndsWith("<b>"));
}

TEST(Http, RefusesWhatItCannotTake) {
  const Served served("");
  for (const auto& [request, status] : std::vector<std::pair<std::string, std::string>>{
           {"nonsense\r\n\r\n", "400"}, {"POST / HTTP/1.1\r\nContent-Length: 999999999999\r\n\r\n", "413"}}) {
    const RawClient client(served.port());
    client.send(request);
    EXPECT_THAT(client.receive().bytes, StartsWith("HTTP/1.1 " + status));
  }
}

}  // namespace
}  // namespace faultdrill::test
