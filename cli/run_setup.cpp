#include "cli/run_setup.hpp"

#include "cli/output.hpp"
#include "common/config/document.hpp"

namespace faultdrill {
namespace {

std::string default_stack_file() {
  for (const char* name : {"faultdrill.yaml", "faultdrill.yml", "faultdrill.json"}) {
    if (std::filesystem::exists(name)) return name;
  }
  throw Error(
      "there is no faultdrill.yaml here\n  hint: name a stack file with -c, or write one with \"faultdrill init\"");
}

}  // namespace

StackFile load_stack_file(const std::string& given) {
  const std::string path = given.empty() ? default_stack_file() : given;
  return read_stack_file(load_document(path), path);
}

RunOptions run_options(const RunArguments& arguments) {
  return {seed_or_random(arguments.seed),
          arguments.out,
          known_checks(arguments.checks),
          arguments.tools,
          arguments.allow_writes,
          arguments.real_time,
          arguments.jobs,
          !arguments.output.html.empty()};
}

}  // namespace faultdrill
