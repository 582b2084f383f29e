#include "common/net/http_client.hpp"
#include "common/net/http_server.hpp"
#include "common/net/mcp.hpp"
#include "common/net/sse.hpp"
#include "common/net/waiting.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/program.hpp"
#include "tests/support/raw_client.hpp"

namespace faultdrill::test {
namespace {

Task<> set_after(Loop& loop, Duration wait, bool& flag) {
  co_await sleep_for(loop, wait);
  flag = true;
}

TEST(Loop, DestroyingATaskCancelsIt) {
  Loop loop;
  bool cancelled_ran = false;
  bool other_ran = false;
  std::ignore = set_after(loop, 1ms, cancelled_ran);
  loop.run(set_after(loop, 20ms, other_ran));
  EXPECT_FALSE(cancelled_ran);
  EXPECT_TRUE(other_ran);
}

Task<> echo_after_an_hour(Loop& loop, HttpExchange& exchange) {
  co_await sleep_for(loop, 1h);
  exchange.respond(json_response(200, exchange.request().body));
}

TEST(Loop, SkipsIdleTimeButNotBytesInFlight) {
  Loop loop;
  loop.skip_idle_time([](Duration) {});
  const HttpServer server(loop, Address(),
                          {[&](HttpExchange& exchange) { return echo_after_an_hour(loop, exchange); }});
  HttpClient client(loop, server.address());
  const std::string large(8 << 20, 'x');
  Task<HttpResult> sending = client.send({.method = "POST", .target = "/", .body = large});
  loop.run(wait_for(loop, sending, 2h));
  ASSERT_FALSE(sending.running());
  EXPECT_TRUE(sending.result().response.body == large);
  EXPECT_NEAR(to_seconds(loop.now() - loop.real_now()), 3600, 1);
}

TEST(HttpServer, TakesAnEmptyChunkedBodyThatEndsInPieces) {
  const Served served("");
  const RawClient client(served.port());
  for (const char* piece : {"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n", "\r"}) {
    client.send(piece);
    EXPECT_EQ(client.receive({}, 50ms).end, RawClient::End::timeout);
  }
  client.send("\n");
  EXPECT_THAT(client.receive("}").bytes, StartsWith("HTTP/1.1 200"));
}

TEST(HttpDate, ReadsAllThreeForms) {
  const WallTime moment(1772528700s);
  EXPECT_EQ(format_http_date(moment), "Tue, 03 Mar 2026 09:05:00 GMT");
  for (const char* text :
       {"Tue, 03 Mar 2026 09:05:00 GMT", "Tuesday, 03-Mar-26 09:05:00 GMT", "Tue Mar  3 09:05:00 2026"}) {
    EXPECT_EQ(parse_http_date(text), moment) << text;
  }
  EXPECT_FALSE(parse_http_date("120"));
}

TEST(Sse, GivesTheSameEventsWhereverTheBodyIsSplit) {
  const std::string body =
      ": hi\r\nid: 1\r\nretry: 20\r\ndata:\r\n\r\ndata: a\r\ndata:b\r\n\r\nevent: x\rdata: c\r\rdata: d\n\ndata: cut";
  for (size_t split = 0; split <= body.size(); ++split) {
    SseReader reader;
    std::vector<std::string> events;
    for (const size_t size : {split, body.size()}) {
      while (const auto data = reader.next(std::string_view(body).substr(0, size))) events.push_back(*data);
    }
    EXPECT_THAT(events, ElementsAre("", "a\nb", "c", "d")) << split;
    EXPECT_EQ(reader.last_id(), "1");
    EXPECT_EQ(reader.retry(), 20ms);
  }
}

TEST(Mcp, WrapsWhatAHeaderCannotCarry) {
  EXPECT_EQ(mcp::header_value("pay"), "pay");
  EXPECT_EQ(mcp::header_value("a\nb"), "=?base64?YQpi?=");
}

}  // namespace
}  // namespace faultdrill::test
