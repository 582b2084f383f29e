#include <gmock/gmock.h>

#include "tests/support/drill.hpp"

// The schema in a real validator, and completion in real shells.
namespace faultdrill::test {
namespace {

using testing::HasSubstr;

/// A line for each error in the files that match, and then their number.
std::string validated(const std::string& kind, const std::string& pattern) {
  Scratch scratch;
  const Finished result = Child({"/usr/bin/python3", "-c", R"(
import glob, json, sys, jsonschema, yaml
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
files = glob.glob(sys.argv[2])
for name in files:
    # Unlike YAML 1.2, this parser would read the key "on" as true.
    document = yaml.load(open(name), yaml.BaseLoader)
    for error in jsonschema.Draft7Validator(schema).iter_errors(document):
        print(name, error.message)
print("some" if files else "none")
)",
                                 scratch.write("schema.json", faultdrill({"schema", kind}).out), pattern})
                              .wait();
  return result.err + result.out;
}

TEST(Schema, TakesTheExamplesAndTheCatalog) {
  for (const char* pattern : {"examples/gateway/*.yaml", "examples/*/faultdrill.yaml", "tests/stacks/mutant/*.yaml"})
    EXPECT_EQ(validated("stack-file", source_path(pattern)), "some\n");
  EXPECT_EQ(validated("scenario-file", source_path("scenarios/catalog/*.yaml")), "some\n");
  Scratch scratch;
  EXPECT_EQ(
      validated("serve-file", scratch.write("serve.yaml", "routes: [{match: GET /a, script: [reset, {status: 429}]}]")),
      "some\n");
}

TEST(Schema, FindsAWrongKeyAndAWrongShape) {
  Scratch scratch;
  const std::string errors =
      validated("stack-file", scratch.write("stack.yaml", "{tools: {a: {promises: {atempts: 3}}}, known: all}"));
  EXPECT_THAT(errors, HasSubstr("'atempts' was unexpected"));
  EXPECT_THAT(errors, HasSubstr("'all' is not of type 'array'"));
}

class Completion : public testing::TestWithParam<std::string> {
 protected:
  /// What the line becomes when Tab is pressed at its end.
  std::string completed(const std::string& line) {
    scratch_.write("stack.yaml", "");
    scratch_.write("script", faultdrill({"completion", GetParam()}).out);
    const Finished shell = Child({"/usr/bin/python3", "-c", R"(
import os, pty, sys
shell, folder, line = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.chdir(folder)
    os.environ.update(TERM="dumb", HOME=folder, INPUTRC="/dev/null")
    os.execvp(shell, [shell, "-f" if shell == "zsh" else "--norc"])
def read_until(text, seen=b""):
    while text not in seen:
        seen += os.read(terminal, 4096)
start = "autoload compinit; compinit -Du; " if shell == "zsh" else ""
os.write(terminal, f'{start}. ./script; faultdrill() {{ echo "$@" > typed; echo "end"ed; }}; PS1="rea"dy\n'.encode())
read_until(b"ready")
os.write(terminal, f"faultdrill {line}\t\n".encode())
read_until(b"ended")
os.close(terminal)
os.waitpid(child, 0)
print(open(folder + "/typed").read().strip(), end="")
)",
                                  GetParam(), scratch_.path(), line})
                               .wait();
    return shell.err + shell.out;
  }

  Scratch scratch_;
};

TEST_P(Completion, KnowsCommandsFlagsNamesChoicesAndFiles) {
  EXPECT_EQ(completed("sche"), "schema");
  EXPECT_EQ(completed("run --mark"), "run --markdown");
  EXPECT_EQ(completed("run lost-w"), "run lost-write");
  EXPECT_EQ(completed("check --check no-dup"), "check --check no-duplicate-effects");
  EXPECT_EQ(completed("run --inconclusive w"), "run --inconclusive warn");
  EXPECT_EQ(completed("run -c sta"), "run -c stack.yaml");
}

INSTANTIATE_TEST_SUITE_P(Shells, Completion, testing::Values("bash", "zsh"));

}  // namespace
}  // namespace faultdrill::test
