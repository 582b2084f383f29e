#include <fmt/format.h>

#include "common/base/text.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

Drill drill_unruly(std::string_view manner) {
  Scratch scratch;
  const std::string scenario = scratch.write(
      "once.yaml",
      "{tools: read, watch: 0s, checks: [error-contract, meets-deadline], phases: [{script: 503, traffic: {}}]}");
  return drill_text(fmt::format("stack:\n  command: [/usr/bin/python3, '{}', {}]\n"
                                "  env: {{URL: '{{{{backend}}}}'}}\npromises: {{deadline: {}}}\n{}",
                                source_path("tests/stacks/unruly.py"), manner,
                                manner.starts_with("floods") ? "100ms" : "60s", kInvoiceTools),
                    {scenario});
}

struct Misbehaviour {
  std::string name;
  std::string shown;
};

class UnrulyStack : public testing::TestWithParam<Misbehaviour> {};

TEST_P(UnrulyStack, FailsWithItsCause) {
  const Drill run = drill_unruly(GetParam().name);
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.out, HasSubstr(GetParam().shown));
}

INSTANTIATE_TEST_SUITE_P(Each, UnrulyStack,
                         testing::Values(Misbehaviour{"wrong-id", "no answer"},
                                         Misbehaviour{"gigabyte", "over the size limit"},
                                         Misbehaviour{"deep", "nests too deeply"}, Misbehaviour{"latin-1", "not UTF-8"},
                                         Misbehaviour{"closes-stdout", "closed its stdout"},
                                         Misbehaviour{"floods-stdout", "no answer"},
                                         Misbehaviour{"floods-stderr", "no answer"}),
                         kByName);

}  // namespace
}  // namespace faultdrill::test
