#include "driver/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "common/base/error.hpp"
#include "driver/supervisor.hpp"

namespace faultdrill {
namespace {

constexpr size_t kLogKept = 16 << 10;

[[noreturn]] void fail_to_start() { throw Error("cannot start a process: " + std::generic_category().message(errno)); }

/// A pipe with one end in the loop. The other end is the child's, and is closed here when this goes.
class ChildPipe {
 public:
  ChildPipe(Loop& loop, std::optional<Stream>& ours, Stream::Kind kind) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start();
    if (kind == Stream::Kind::pipe_out) std::swap(ends[0], ends[1]);
    ours.emplace(loop, ends[0], kind);
    theirs_ = ends[1];
  }
  ~ChildPipe() { close(theirs_); }
  ChildPipe(const ChildPipe&) = delete;
  ChildPipe& operator=(const ChildPipe&) = delete;

  [[nodiscard]] int theirs() const { return theirs_; }

 private:
  int theirs_;
};

std::vector<char*> as_c_list(std::vector<std::string>& texts) {
  std::vector<char*> list;
  for (std::string& text : texts) list.push_back(text.data());
  list.push_back(nullptr);
  return list;
}

}  // namespace

Process::Process(Loop& loop, Options options) : loop_(loop), changed_(loop) {
  const ChildPipe input(loop, input_, Stream::Kind::pipe_out);
  const ChildPipe output(loop, output_, Stream::Kind::pipe_in);
  const ChildPipe log(loop, log_, Stream::Kind::pipe_in);
  const ChildPipe lifeline(loop, lifeline_, Stream::Kind::pipe_out);
  const ChildPipe report(loop, report_, Stream::Kind::pipe_in);

  std::vector<std::string> variables;
  for (const auto& [name, value] : options.environment) variables.push_back(fmt::format("{}={}", name, value));
  const std::vector<char*> arguments = as_c_list(options.arguments);
  std::vector<char*> environment = as_c_list(variables);
  supervisor_ = start_supervisor({arguments.data(),
                                  environment.data(),
                                  options.folder.c_str(),
                                  options.scratch.empty() ? nullptr : options.scratch.c_str(),
                                  {input.theirs(), (options.talks_on_stdout ? output : log).theirs(), log.theirs(),
                                   lifeline.theirs(), report.theirs()}});
  if (supervisor_ < 0) fail_to_start();

  log_->on_change([this] {
    log_text_ += log_->input();
    log_->consume(log_->input().size());
    if (log_text_.size() > 2 * kLogKept) log_text_.erase(0, log_text_.size() - kLogKept);
    changed_.notify();
  });
  report_->on_change([this] {
    if (report_->input().size() >= sizeof(int)) std::memcpy(&status_.emplace(), report_->input().data(), sizeof(int));
    changed_.notify();
  });
}

Process::~Process() {
  ask_to_stop();
  waitpid(supervisor_, nullptr, 0);
}

void Process::ask_to_stop() {
  input_->reset();
  lifeline_->write("x");
}

std::string Process::describe_exit() const {
  if (!status_) return "ended";
  if (WIFSIGNALED(*status_)) return fmt::format("was killed by signal {}", WTERMSIG(*status_));
  return fmt::format("exited with status {}", WEXITSTATUS(*status_));
}

Task<> Process::wait_for_exit(Time deadline) {
  while (!exited() && loop_.now() < deadline) co_await changed_.wait(deadline);
  if (!exited()) co_return;
  // A daemon that it left behind may keep the log open.
  const Time enough = loop_.now() + 50ms;
  while (log_->state() == Stream::State::open && loop_.now() < enough) co_await changed_.wait(enough);
}

Task<> Process::stop() {
  ask_to_stop();
  while (!all_gone()) co_await changed_.wait();
}

}  // namespace faultdrill
