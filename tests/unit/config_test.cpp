#include <nlohmann/json.hpp>

#include "common/config/document.hpp"
#include "common/config/route_pattern.hpp"
#include "common/config/template.hpp"
#include "common/config/values.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

std::string as_json(const std::string& text, const std::string& name = "f.yaml") {
  return dump_json(parse_document(name, text).to_json());
}

std::string document_error(const std::string& text, const std::string& name = "f.yaml") {
  return error_of([&] { parse_document(name, text); });
}

TEST(Duration, ReadsUnitsAndIso) {
  EXPECT_EQ(parse_duration("250ms"), 250ms);
  EXPECT_EQ(parse_duration("1.5 S"), 1500ms);
  EXPECT_EQ(parse_duration("1m30s"), 90s);
  EXPECT_EQ(parse_duration("PT15M"), 15min);
  EXPECT_EQ(parse_duration("P1DT2H"), 26h);
  EXPECT_EQ(parse_duration(to_literal(1234567us)), 1234567us);
}

TEST(Duration, RefusesWhatIsNotOne) {
  for (const char* text : {"", "5", "-1s", "s", "1x", "P1M", "nans", "infs", "1,5s"})
    EXPECT_FALSE(parse_duration(text)) << text;
}

TEST(Values, ReadsRatesAndRatios) {
  EXPECT_EQ(read_rate(scalar_node("50/60s")).interval(), 1200ms);
  EXPECT_EQ(read_rate(scalar_node("10/s")).interval(), 100ms);
  EXPECT_EQ(read_ratio(scalar_node("50%")), 0.5);
  EXPECT_THAT(error_of([] { read_ratio(scalar_node("50")); }), HasSubstr("0.5 or 50%"));
}

TEST(Document, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = as_json("a: 1\nb: |\n  x\n  y\n");
  EXPECT_EQ(clean, R"({"a":1,"b":"x\ny\n"})");
  EXPECT_EQ(as_json("\xef\xbb\xbf\r\n\r\na: 1\r\n\r\nb: |\r\n  x\r\n  y\r\n"), clean);
  EXPECT_EQ(as_json("---\na: 1\nb: \"x\\ny\\n\"\n---\n"), clean);
  EXPECT_THAT(document_error(std::string("\xff\xfe"
                                         "a\0:\0",
                                         6)),
              HasSubstr("UTF-16"));
  EXPECT_THAT(document_error("a: 1\nb: caf\xe9\n"), AllOf(StartsWith("f.yaml:2:7"), HasSubstr("UTF-8")));
}

TEST(Document, TypesPlainScalarsOnly) {
  EXPECT_EQ(as_json("[010, '7', 7, True, no, ~, 1.50]"), R"(["010","7",7,true,"no",null,1.5])");
}

TEST(Document, MergesAnchors) {
  EXPECT_EQ(as_json("a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}"), R"({"a":{"x":1,"y":2},"b":{"x":1,"y":3}})");
}

TEST(Document, ReadsJsonThatYamlCannot) {
  EXPECT_EQ(as_json(R"({"a": "\ud83d\ude00"})"), "{\"a\":\"\xf0\x9f\x98\x80\"}");
}

TEST(Document, ShowsFileLineAndCaret) {
  EXPECT_EQ(document_error("a: 1\nb: 2\na: 3\n"),
            "f.yaml:3:1: the key \"a\" appears twice\n"
            "    3 | a: 3\n"
            "      | ^\n"
            "  hint: keep one of them");
  EXPECT_THAT(document_error("{\"a\": 1,\n \"a\": 2}", "f.json"), StartsWith("f.json:2:2: the key"));
  EXPECT_THAT(document_error("{\"a\": 1,\n}", "f.json"), StartsWith("f.json:2:1: not valid JSON"));
}

TEST(Document, RefusesWhatYamlWouldMisread) {
  EXPECT_THAT(document_error("a: \"open\nb: 2\n"), HasSubstr("never closed"));
  EXPECT_THAT(document_error("a: \"open\nb: \"x\"\n"), StartsWith("f.yaml:1:4"));
  EXPECT_THAT(document_error("a: 1\n---\nb: 2\n"), HasSubstr("one YAML document"));
  EXPECT_THAT(document_error("{a: 1} junk"), HasSubstr("one YAML document"));
  EXPECT_THAT(document_error("{a: 1},"), HasSubstr("follows the end"));
  EXPECT_THAT(document_error("id: {{token}}"), HasSubstr("in quotes"));
  EXPECT_THAT(document_error("url: {{backend}}/v1"), HasSubstr("in quotes"));
  EXPECT_THAT(document_error("a:\n\tb: 1\n"), HasSubstr("not tabs"));
  EXPECT_THAT(document_error("```yaml\na: 1\n```\n"), HasSubstr("Markdown fence"));
  EXPECT_THAT(document_error("a: 1\nb:\xc2\xa0{c: 1, d: 2}\n"), HasSubstr("no-break space"));
}

TEST(Document, RefusesBombs) {
  EXPECT_THAT(document_error("&x [*x]"), HasSubstr("inside the value"));
  EXPECT_THAT(document_error(std::string(100000, '[') + std::string(100000, ']')), HasSubstr("levels deep"));
  std::string laughs = "a0: &a0 " + std::string(1000, 'x') + "\n";
  for (int level = 1; level < 30; ++level) {
    const std::string inner = "*a" + std::to_string(level - 1);
    laughs += "a" + std::to_string(level) + ": &a" + std::to_string(level) + " [" + inner + ", " + inner + "]\n";
  }
  EXPECT_THAT(document_error(laughs), HasSubstr("with aliases expanded"));
}

TEST(Template, KeepsFillingsAsText) {
  const Fillings odd = [](std::string_view name) {
    return name == "n" ? Filling{"7", true} : Filling{"a \"b\" 'c' $d"};
  };
  EXPECT_EQ(Template::json(parse_document("t", R"({v: "<{{x}}>", n: "{{n}}", s: "#{{n}}"})")).render(odd),
            R"({"v":"<a \"b\" 'c' $d>","n":7,"s":"#7"})");
  EXPECT_EQ(Template::url_target(scalar_node("/{{x}}")).render(odd), "/a%20%22b%22%20%27c%27%20%24d");
  EXPECT_EQ(Template::shell_line(scalar_node("echo {{x}}")).render(odd), R"(echo 'a "b" '\''c'\'' $d')");
}

TEST(Template, LeavesOtherLanguagesAlone) {
  const Fillings one = [](std::string_view) { return Filling{"1"}; };
  EXPECT_EQ(Template::text(scalar_node(R"({{ .Name }} \{{port}} {{{port}}} {{ port }})")).render(one),
            "{{ .Name }} {{port}} {1} 1");
}

TEST(RoutePattern, MatchesAndDecodes) {
  const RoutePattern route(scalar_node("get /a/{id}.json?kind=draft&q={q}"));
  const Pairs found = route.match("HEAD", "/a/x%2Fy.json?z=1&q=a+b&kind=draft").value_or(Pairs());
  EXPECT_EQ(value_or_empty(found, "id"), "x/y");
  EXPECT_EQ(value_or_empty(found, "q"), "a b");
  EXPECT_FALSE(route.match("POST", "/a/x.json?q=1&kind=draft"));
  EXPECT_FALSE(route.match("GET", "/a/x.json?q=1&kind=sent"));
  EXPECT_FALSE(route.match("GET", "/a/.json?q=1&kind=draft"));
  EXPECT_TRUE(RoutePattern(scalar_node("* /a/*")).match("PUT", "/a/b/c"));
}

TEST(RoutePattern, PutsOtherArgumentsInTheBodyOrTheQuery) {
  const Json arguments{{"id", "a/b"}, {"n", 2}};
  EXPECT_EQ(RoutePattern(scalar_node("GET /x/{id}")).fill(arguments).target, "/x/a%2Fb?n=2");
  const RoutePattern::Filled post = RoutePattern(scalar_node("POST /x/{id}:send")).fill(arguments);
  EXPECT_EQ(post.target, "/x/a%2Fb:send");
  EXPECT_EQ(post.body, R"({"n":2})");
}

TEST(Text, IsSafeOnATerminal) { EXPECT_EQ(printable("a\x1b[2J\n\xff\xc3\xa9"), "a\\u001b[2J\\n\\xff\xc3\xa9"); }

}  // namespace
}  // namespace faultdrill::test
