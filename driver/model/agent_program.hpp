#pragma once

#include <set>

#include "common/base/json.hpp"
#include "common/history/intent_table.hpp"
#include "driver/launch.hpp"
#include "driver/model/endpoint.hpp"
#include "driver/reply.hpp"
#include "driver/start_queue.hpp"

namespace faultdrill::model {

/// An agent program at work on one prompt.
class Turn {
 public:
  Turn(Loop& loop, std::shared_ptr<Conversation> conversation) : loop_(loop), conversation_(std::move(conversation)) {}
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  /// Has the model answer in words, and gives the program a moment to finish. One that is still in a call is cancelled.
  Task<> finish();

 private:
  friend class AgentProgram;

  Loop& loop_;
  std::shared_ptr<Conversation> conversation_;
  /// Null if the program is reached over HTTP.
  std::shared_ptr<Process> process_;
  /// Ends when the program has exited or answered.
  Task<> program_;
};

/// Gives prompts to an agent program: by running it once for each, or over HTTP.
class AgentProgram {
 public:
  AgentProgram(Loop& loop, Launch& launch, const StackOptions& options, Endpoint& endpoint, StartQueue& starts)
      : loop_(loop), launch_(launch), options_(options), endpoint_(endpoint), starts_(starts) {}

  /// Waits until the program has put the prompt to the model. Throws StackDown if it does not, unless it has done so
  /// for this tool before: then the turn's call is one that the program rejected.
  Task<std::unique_ptr<Turn>> begin_turn(const std::string& tool, const Tokens& tokens);
  /// Has the model call the tool, in the turn that has these tokens.
  Task<Reply> call(const Tokens& tokens, Json arguments);

 private:
  Task<> run_command(Turn& turn, std::string prompt);
  Task<> post(Conversation& conversation, std::string prompt, Tokens tokens);
  [[nodiscard]] std::string why_no_call(const Conversation& conversation, const std::string& tool) const;

  Loop& loop_;
  Launch& launch_;
  const StackOptions& options_;
  Endpoint& endpoint_;
  StartQueue& starts_;
  std::set<std::string> offered_;
};

}  // namespace faultdrill::model
