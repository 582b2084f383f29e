#pragma once

#include <list>

#include "common/base/error.hpp"
#include "common/base/files.hpp"
#include "common/history/secrets.hpp"
#include "common/net/listener.hpp"
#include "driver/process.hpp"
#include "driver/stack_options.hpp"

namespace faultdrill {

/// The stack did not come up, or went down.
class StackDown : public Error {
 public:
  using Error::Error;
};

class StackClock;

/// One life of the stack: its folder, its port, its process and the commands run beside it.
class Launch {
 public:
  struct BackendAddress {
    std::string name;
    Address address;
  };

  /// Writes the stack's files and starts its command, if it has one. With a clock, every command shares it.
  Launch(Loop& loop, const StackOptions& options, std::vector<BackendAddress> backends, Secrets& secrets,
         StackClock* clock = nullptr, Address model = {});

  [[nodiscard]] Fillings fillings() const;
  [[nodiscard]] uint16_t port() const { return port_.port(); }
  [[nodiscard]] Url url() const;
  [[nodiscard]] Pairs headers() const;
  /// Null if the stack has no command.
  Process* process() { return process_ ? &*process_ : nullptr; }

  /// The stack's process and the commands, as far as anything is left of them.
  std::vector<Process*> living();

  /// Waits until the stack's port takes connections. Throws StackDown.
  Task<> wait_for_port();
  [[nodiscard]] bool has_died() const;
  /// Some older servers crash on a method that they do not know, such as the modern era's probe.
  [[nodiscard]] bool may_have_died_of_probe(McpEra era) const {
    return era == McpEra::any && options_.protocol == Protocol::mcp_stdio && has_died();
  }
  /// Throws StackDown, with the stack's last output, if it has died or does so within `patience`.
  Task<> require_alive(Duration patience = 0s);
  /// The stack's last output, as lines to end a message with, or nothing.
  [[nodiscard]] std::string last_output() const;

  /// Runs a command in the stack's folder and environment. Throws Error unless it succeeds.
  Task<> run(const Command& command, std::string_view title);
  /// Starts the command of a stack that runs once for each prompt.
  std::shared_ptr<Process> run_for(const std::string& prompt);
  Task<> stop();

 private:
  [[nodiscard]] Filling filling(std::string_view name) const;
  [[nodiscard]] Process::Options process_options(const Command& command) const;
  [[nodiscard]] std::string last_output(const Process& process) const;

  Loop& loop_;
  const StackOptions& options_;
  std::vector<BackendAddress> backends_;
  Secrets& secrets_;
  StackClock* clock_;
  Address model_;
  TempDir folder_;
  PortClaim port_;
  std::optional<Process> process_;
  std::list<Process> commands_;
  /// Oldest first.
  std::vector<std::shared_ptr<Process>> runs_;
};

}  // namespace faultdrill
