#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

struct Oversized {
  std::string name;
  std::string start;
  std::string piece;
  size_t pieces = 0;
  std::string refusal;
};

class FilePastALimit : public testing::TestWithParam<Oversized> {};

TEST_P(FilePastALimit, IsRefusedWithItsLimit) {
  Scratch scratch;
  const std::string file = scratch.write("big.yaml", GetParam().start + repeated(GetParam().piece, GetParam().pieces));
  const Finished run = faultdrill({"serve", file, "--port", "0"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, AllOf(HasSubstr("big.yaml"), HasSubstr(GetParam().refusal)));
}

TEST(FileName, ThatIsTooLongIsNamedAsTheCause) {
  Scratch scratch;
  const std::string name = repeated("n", 300) + ".json";
  for (const auto& command :
       std::vector<std::vector<std::string>>{{"serve", scratch.write("serve.yaml", "openapi: " + name), "--port", "0"},
                                             {"run", "-c", scratch.write("stack.yaml", gateway_stack(name))},
                                             {"run", name, "-c", source_path("examples/gateway/sound.yaml")},
                                             {"check", name}}) {
    const Finished run = faultdrill(command);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, AllOf(HasSubstr("cannot read"), HasSubstr("File name too long")));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Each, FilePastALimit,
    testing::Values(Oversized{"bytes", "", "# sixteen bytes\n", 1'100'000, "16 MB"},
                    Oversized{"brackets", "", "[[[[[[[[[[", 1'500'000, "limit of 2000000 brackets and commas"},
                    Oversized{"commas", "[", "a,a,a,a,a,", 1'500'000, "limit of 2000000 brackets and commas"},
                    Oversized{"segments", "routes:\n- match: GET ", "/a", 100'000, "limit of 256 segments"}),
    kByName);

}  // namespace
}  // namespace faultdrill::test
