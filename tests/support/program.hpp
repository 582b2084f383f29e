#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "common/base/files.hpp"
#include "common/base/time.hpp"

namespace faultdrill::test {

/// A path in the source tree.
std::string source_path(std::string_view relative);
std::string program_path();

/// Polls, and gives whether the condition came true within a minute.
bool eventually(const std::function<bool()>& condition);

struct Finished {
  /// The exit status, or 128 plus the signal.
  int status = -1;
  std::string out;
  std::string err;
};

/// A child process, ended by its id when this goes.
class Child {
 public:
  /// `variables` are NAME=VALUE, added to the test's own.
  explicit Child(std::vector<std::string> arguments, const std::vector<std::string>& variables = {});
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Its standard output so far.
  [[nodiscard]] std::string out() const;
  void signal(int number) const;
  Finished wait();

 private:
  TempDir folder_;
  pid_t id_ = -1;
};

/// Runs the faultdrill program to its end.
Finished faultdrill(std::vector<std::string> arguments, const std::vector<std::string>& variables = {});

/// A folder of files for one test.
class Scratch : public TempDir {
 public:
  [[nodiscard]] std::string operator/(std::string_view name) const { return path() / name; }
  /// Gives the file's path.
  std::string write(std::string_view name, std::string_view text);
  [[nodiscard]] std::string read(std::string_view name) const;
};

/// `faultdrill serve` on a free port.
class Served {
 public:
  /// `file` is the text of a serve file, or empty for none.
  explicit Served(std::string_view file, const std::vector<std::string>& options = {});

  [[nodiscard]] uint16_t port() const { return port_; }
  [[nodiscard]] Child& process() { return process_; }
  [[nodiscard]] std::string history_path() const { return files_ / "out/serve.jsonl"; }

 private:
  Scratch files_;
  Child process_;
  uint16_t port_ = 0;
};

}  // namespace faultdrill::test
