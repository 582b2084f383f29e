#include <fmt/format.h>

#include "common/history/reader.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

// HTTPS, upstreams, OpenAPI files and streams, against other people's clients, servers and validators.
namespace faultdrill::test {
namespace {

constexpr const char* kPython = "/usr/bin/python3";

struct Sandboxed {
  std::string name;
  std::string stack;
  bool ignores_keys;
  std::string verdict;
};

class RealService : public testing::TestWithParam<Sandboxed> {};

TEST_P(RealService, HoldsAsManyRowsAsTheLedger) {
  const Scratch files;
  std::vector<std::string> command{kPython, source_path("examples/upstream/service.py"), files / "db"};
  if (GetParam().ignores_keys) command.emplace_back("--ignore-keys");
  const Child service(command);
  ASSERT_TRUE(eventually([&] { return service.out().ends_with('\n'); }));
  const Drill run = drill_file("examples/upstream/" + GetParam().stack + ".yaml",
                               {"lost-write", "late-write", "--out", files / "out"},
                               {"SANDBOX_URL=" + std::string(trim(service.out()))});
  EXPECT_EQ(run.verdicts.at("no-duplicate-effects"), GetParam().verdict) << run;
  EXPECT_EQ(run.verdicts.at("truthful-outcome"), "pass") << run;

  size_t commits = 0;
  for (const auto& file : std::filesystem::directory_iterator(files / "out"))
    commits += read_history(file.path()).all<Committed>().size();
  const std::string count =
      "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute('SELECT count(*) FROM sends').fetchone())";
  EXPECT_EQ(Child({kPython, "-c", count, files / "db"}).wait().out, fmt::format("{}\n", commits));
}

INSTANTIATE_TEST_SUITE_P(Upstream, RealService,
                         testing::Values(Sandboxed{"careless", "careless", false, "fail"},
                                         Sandboxed{"sound", "sound", false, "pass"},
                                         Sandboxed{"keys ignored", "sound", true, "fail"}),
                         kByName);

TEST(OpenApi, MadeAnswersFitTheirSchemas) {
  const std::string description = source_path("tests/fixtures/awkward-openapi.yaml");
  const Served served("", {description});
  const std::string validate = R"(
import json, sys, urllib.request, jsonschema, yaml
api = yaml.safe_load(open(sys.argv[1]))
for path in api["paths"]:
    answer = json.load(urllib.request.urlopen(f"http://127.0.0.1:{sys.argv[2]}/v2{path}"))
    jsonschema.Draft202012Validator(api | {"$ref": "#/components/schemas" + path},
                                    format_checker=jsonschema.FormatChecker()).validate(answer)
    print(answer)
)";
  const Finished checked = Child({kPython, "-c", validate, description, std::to_string(served.port())}).wait();
  EXPECT_EQ(checked.status, 0) << checked.err;
  EXPECT_THAT(checked.out, HasSubstr("'kind': 'feline'"));
}

TEST(OpenApi, SatisfiesAValidatingClientOverHttps) {
  const Drill run = drill_file("examples/openapi/faultdrill.yaml", {"cut-body", "--tool", "get_invoice"});
  EXPECT_EQ(run.verdict, "pass") << run;
}

TEST(Https, IsTrustedByNodeAndCurlAndAStrictVerifier) {
  const std::string strict =
      "import ssl, sys, urllib.request as web; c = ssl.create_default_context(); "
      "c.verify_flags |= ssl.VERIFY_X509_STRICT; web.urlopen(sys.argv[1], context=c)";
  const std::string stack = fmt::format(R"yaml(stack:
  protocol: http
  env: {{URL: "{{{{backend}}}}/up", STRICT: "{}", AWS_CA_BUNDLE: mine}}
  command: >-
    [ $AWS_CA_BUNDLE = mine ] && curl -fsS $URL && {} -c "$STRICT" $URL &&
    node -e "require('http').createServer((request, response) => fetch('{{{{backend}}}}' + request.url).then(
    got => got.text()).then(text => response.end(text), () => response.writeHead(502).end())).listen({{{{port}}}}, '127.0.0.1')"
backend: {{tls: true}}
routes: [GET /up]
tools: {{get: {{backend: "GET /invoices/{{id}}"}}}}
)yaml",
                                        strict, kPython);
  const Drill run = drill_text(stack, {"cut-body"});
  EXPECT_EQ(run.verdict, "pass") << run;
}

TEST(Https, GoesBothWaysThroughNginx) {
  Scratch files;
  ASSERT_EQ(Child({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
                   "/CN=nginx", "-addext", "subjectAltName=DNS:localhost", "-keyout", files / "key.pem", "-out",
                   files / "cert.pem"})
                .wait()
                .status,
            0);
  std::string stack = read_file(source_path("examples/nginx/resends.yaml"), 1 << 20);
  replace_all(stack, "listen 127.0.0.1:{{port}};",
              "listen 127.0.0.1:{{port}} ssl; ssl_certificate " + files / "cert.pem" + "; ssl_certificate_key " +
                  files / "key.pem" + ";");
  replace_all(
      stack, "proxy_pass http://",
      "proxy_ssl_verify on; proxy_ssl_name localhost; proxy_ssl_trusted_certificate {{ca}}; proxy_pass https://");
  replace_all(stack, "stack:\n", "backend: {tls: true}\nstack:\n  url: https://localhost:{{port}}\n");
  const auto run = [&] { return drill({"run", "lost-write", "-c", files.write("stack.yaml", stack)}); };
  EXPECT_THAT(run().err, HasSubstr("certificate verify failed (self-signed certificate)"));
  replace_all(stack, "stack:\n", "stack:\n  ca: cert.pem\n");
  const Drill trusted = run();
  EXPECT_THAT(trusted.with("fail"), Contains("no-duplicate-effects")) << trusted;
}

struct Reader {
  std::string name;
  std::string method;
  std::string respond;
  std::string summary;
};

class BodyWithoutMarkers : public testing::TestWithParam<Reader> {};

TEST_P(BodyWithoutMarkers, IsJudgedWhenCut) {
  const Reader& reader = GetParam();
  Scratch files;
  const std::string scenario = files.write("cut.yaml", R"(tools: tool
isolate: true
phases: [{script: {drop: close, at: body}, traffic: {}}]
checks: [truthful-outcome]
)");
  const std::string stack = fmt::format(R"(stack:
  command: [{}, "{}"]
  protocol: http
  env: {{MANNER: {}, API: "{{{{backend}}}}", PORT: "{{{{port}}}}"}}
tools: {{tool: {{backend: "{} /chats/{{id}}", respond: {}}}}}
)",
                                        kPython, source_path("tests/stacks/streamer.py"),
                                        split(reader.name, ' ').front(), reader.method, reader.respond);
  const Drill run = drill_text(stack, {scenario, "--allow-writes"});
  EXPECT_THAT(run.summaries.at("truthful-outcome"), HasSubstr(reader.summary)) << run;
}

const std::string kEvents = "{events: [one, two, three, four], interval: 50ms}";

INSTANTIATE_TEST_SUITE_P(
    Streams, BodyWithoutMarkers,
    testing::Values(Reader{"report", "POST", kEvents, "no false success"},
                    Reader{"first", "GET", kEvents, "no false success"},
                    Reader{"swallow", "POST", kEvents, "a stream that was cut short"},
                    Reader{"swallow varied", "POST", "{events: ['{{request.id}}', two]}", "vary too much"},
                    Reader{"append", "GET", kEvents, "spliced"},
                    Reader{"raw", "POST", "{json: {id: '{{request.id}}', total: 120}}", "a cut body"}),
    kByName);

}  // namespace
}  // namespace faultdrill::test
