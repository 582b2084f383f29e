// Embeds the fake backend and the checks, and judges a client of its own: once with an idempotency key, once without.
#include <iostream>

#include "common/config/document.hpp"
#include "common/net/http_client.hpp"
#include "fakebackend/serve_file.hpp"
#include "reports/terminal_report.hpp"
#include "runner/rig.hpp"

namespace {

using namespace faultdrill;

constexpr const char* kRoutes = "routes: [{match: POST /payments, script: [{drop: reset, commit: true}]}]";

/// The code under test: it sends a write again when the connection breaks.
Task<int> pay(HttpClient& client, std::string order, bool with_key) {
  HttpMessage request{.method = "POST", .target = "/payments", .body = order};
  if (with_key) request.headers.push_back({"Idempotency-Key", order});
  HttpResult result = co_await client.send(request);
  if (!result.complete()) result = co_await client.send(request);
  co_return result.response.status;
}

Judgement drill(bool with_key) {
  Loop loop;
  Recorder recorder({.scenario = with_key ? "with a key" : "without a key",
                     .protocol = Protocol::http,
                     .tools = {{.name = "pay", .effect = Effect::write, .idempotency = "Idempotency-Key"}},
                     .checks = {"no-duplicate-effects"}},
                    recording_on(loop, {}));
  BackendOptions options{.routes = read_serve_file(parse_document("routes", kRoutes)).routes};
  options.routes.front().tool = "pay";
  Secrets secrets;
  IntentTable intents(Random(1));
  Backend backend(loop, options, recorder, secrets, intents, Random(1));
  HttpClient client(loop, backend.addresses().front().address);

  // The token ties the backend's requests to the intent, so the client must send it somewhere.
  const Id intent = intents.add("pay", false);
  const std::string token = intents[intent].tokens.word;
  recorder.record(IntentMade{.id = intent, .tool = "pay", .token = token});
  recorder.record(CallSent{.id = 1, .intent = intent});
  const int status = loop.run(pay(client, token, with_key));
  recorder.record(
      CallEnded{.call = 1, .outcome = is_success(status) ? Outcome::success : Outcome::http_error, .status = status});
  recorder.record(RunEnded());
  return judge(recorder.history());
}

}  // namespace

int main() {
  const Report careless({drill(false)}, 1, {});
  const Report sound({drill(true)}, 1, {});
  std::cout << terminal_failures(careless, Style(), false) << terminal_report(sound, Style());
  return careless.verdict() == Verdict::fail && sound.verdict() == Verdict::pass ? 0 : 1;
}
