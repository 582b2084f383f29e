#include "tests/support/reports.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "common/base/pattern.hpp"
#include "common/base/text.hpp"

// Each format is read by a program that users read it with.
namespace faultdrill::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kMarkupAsHtml = "&lt;img src=x&gt;]]&gt;&amp;amp;|**b**_i_`c`[l](http://example.com)";

/// The page as Chromium holds it after loading. No host name resolves, and it must complain of nothing.
std::string loaded_page(const Reported& reported) {
  Scratch profile;
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--enable-logging=stderr",
                                   "--user-data-dir=" + profile / "data",
                                   "--dump-dom",
                                   "file://" + reported.files / "report.html"};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const Finished browser = Child(command).wait();
  EXPECT_EQ(browser.status, 0) << browser.err;
  EXPECT_THAT(browser.err, Not(HasSubstr(":CONSOLE")));
  return browser.out;
}

std::vector<std::string> links_in(const std::string& page) {
  const Pattern link(R"re(^a href="([^"]*)")re");
  std::vector<std::string> links;
  for (const std::string_view tag : split(page, '<')) {
    if (const auto found = link.search(tag); !found.empty()) links.push_back(found[1]);
  }
  return links;
}

TEST(ReportPage, BeginsWithTheVerdictAndLinksEachFindingToItsEvents) {
  const std::string page = loaded_page(Reported(gateway_example("careless")));
  EXPECT_THAT(page,
              AllOf(HasSubstr(R"(<body><header class="fail"><h1>fail</h1>)"), HasSubstr(">Agent</text>"),
                    HasSubstr(">Attempts</text>"), HasSubstr(">Commits</text>"), HasSubstr(R"(class="phase fault")"),
                    HasSubstr(R"(<svg class="load")"), HasSubstr(R"(href="#finding-1-line-)")));
  for (const std::string& link : links_in(page)) EXPECT_TRUE(contains(page, "id=\"" + link.substr(1) + "\"")) << link;
}

TEST(ReportPage, StaysSmallWithManyAttempts) {
  Scratch scratch;
  const std::string scenario = scratch.write("many.yaml", R"(
phases: [{script: {status: 503, times: forever}, traffic: {intents: 1000, concurrency: 20}}]
checks: bounded-attempts
)");
  const Reported reported(gateway_stack("{retry: {attempts: 100, backoff: 1ms, max_backoff: 1ms}}", "{attempts: 100}"),
                          {scenario, "--tool", "get_invoice"});
  EXPECT_LT(reported.html().size(), 500'000);
  EXPECT_THAT(loaded_page(reported), AllOf(HasSubstr("<h1>pass</h1>"), HasSubstr(">100000 failed<")));
}

TEST(UsersText, StaysTextInChromium) {
  EXPECT_THAT(loaded_page(*hostile_run()),
              AllOf(HasSubstr(kMarkupAsHtml), HasSubstr("bad\\xff&lt;b&gt;"), Not(HasSubstr("<img"))));
}

TEST(UsersText, StaysTextInGitHubMarkdown) {
  const auto reported = hostile_run();
  const Finished page = Child({"cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough",
                               reported->files / "record.md"})
                            .wait();
  EXPECT_THAT(page.out, HasSubstr("<td>" + kMarkupAsHtml)) << page.err;
  EXPECT_THAT(Pattern(R"(<(img|a|b|em)\b|<strong>b|<code>c|<h1>h)").search(page.out), testing::IsEmpty());
}

TEST(UsersText, StaysTextInJUnit) {
  const auto reported = hostile_run();
  const Finished parsed = Child({"/usr/bin/python3", "-c", R"(
import sys, xml.etree.ElementTree as tree
root = tree.parse(sys.argv[1]).getroot()
for total, tag in dict(tests="testcase", failures="failure", errors="error", skipped="skipped").items():
    assert int(root.get(total)) == len(list(root.iter(tag))), total
print(*sorted({element.tag for element in root.iter()}))
print(root.find(".//failure").text)
)",
                                 reported->files / "junit.xml"})
                              .wait();
  EXPECT_EQ(parsed.status, 0) << parsed.err;
  EXPECT_THAT(parsed.out, AllOf(HasSubstr("failure properties property skipped testcase testsuite testsuites\n"),
                                HasSubstr(std::string(kMarkup))));
}

}  // namespace
}  // namespace faultdrill::test
