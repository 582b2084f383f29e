#include "tests/support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <thread>
#include <utility>

#include "common/base/pattern.hpp"

namespace faultdrill::test {
namespace {

constexpr size_t kLargestOutput = 1 << 30;

std::vector<std::string> serve_arguments(Scratch& files, std::string_view file,
                                         const std::vector<std::string>& options) {
  std::vector<std::string> arguments{program_path(), "serve", "--port", "0", "--out", files / "out"};
  if (!file.empty()) arguments.push_back(files.write("serve.yaml", file));
  arguments.insert(arguments.end(), options.begin(), options.end());
  return arguments;
}

}  // namespace

std::string source_path(std::string_view relative) { return std::filesystem::path(FAULTDRILL_SOURCE) / relative; }
std::string program_path() { return FAULTDRILL_PROGRAM; }

bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 6000; ++tries) {
    if (condition()) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

Child::Child(std::vector<std::string> arguments, const std::vector<std::string>& variables) {
  arguments.insert(arguments.begin(), variables.begin(), variables.end());
  arguments.insert(arguments.begin(), "env");
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (folder_.path() / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder_.path() / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const int failure = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("cannot start " + arguments.back());
}

Child::~Child() {
  if (id_ <= 0) return;
  signal(SIGTERM);
  waitpid(id_, nullptr, 0);
}

std::string Child::out() const { return read_file(folder_.path() / "out", kLargestOutput); }

void Child::signal(int number) const {
  if (id_ > 0) kill(id_, number);
}

Finished Child::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), out(),
          read_file(folder_.path() / "err", kLargestOutput)};
}

Finished faultdrill(std::vector<std::string> arguments, const std::vector<std::string>& variables) {
  arguments.insert(arguments.begin(), program_path());
  return Child(std::move(arguments), variables).wait();
}

std::string Scratch::write(std::string_view name, std::string_view text) {
  write_file(path() / name, text);
  return path() / name;
}

std::string Scratch::read(std::string_view name) const { return read_file(path() / name, kLargestOutput); }

Served::Served(std::string_view file, const std::vector<std::string>& options)
    : process_(serve_arguments(files_, file, options)) {
  const Pattern announced(R"(backend https?://127\.0\.0\.1:(\d+)\n)");
  if (!eventually([&] { return announced.found_in(process_.out()); }))
    throw std::runtime_error("serve did not start: " + process_.wait().err);
  port_ = std::stoi(announced.search(process_.out())[1]);
}

}  // namespace faultdrill::test
