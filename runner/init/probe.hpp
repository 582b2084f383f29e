#pragma once

#include <set>

#include "driver/connection.hpp"
#include "runner/init/draft.hpp"
#include "scenarios/stack_file.hpp"

namespace faultdrill::init {

struct SeenRequest {
  HttpMessage message;
  std::string route;
  /// The call's token or trace id.
  bool carries_token = false;
};

/// One call, and what it made the stack send.
struct Sighting {
  bool succeeded = false;
  bool timed_out = false;
  /// The result's text without secrets, or what went wrong.
  std::string said;
  std::vector<SeenRequest> requests;

  [[nodiscard]] std::vector<std::string> routes() const;
};

/// The stack between the driver and a fake backend that takes every request and shows it whole.
class Probe {
 public:
  /// Only the file's stack, backend and patterns are used. `given` are the user's answers.
  Probe(Loop& loop, const StackFile& file, Answers given);

  /// Starts the stack afresh, or resets one that is already running. Throws StackDown.
  Task<> start();
  [[nodiscard]] const Connection& connection() const { return *connection_; }
  [[nodiscard]] const Answers& given() const { return given_; }
  /// The routes that were reached with no call open.
  [[nodiscard]] const std::multiset<std::string>& background() const { return background_; }

  /// The first request on `lost_route`, if any, gets a reset in place of its answer.
  Task<Sighting> call(const ToolDraft& tool, const Answers& answers, std::string lost_route);

 private:
  Task<> launch();
  void answer_with(const Answers& answers);
  Task<> handle(HttpExchange& exchange);
  [[nodiscard]] SeenRequest see(const HttpMessage& request) const;

  Loop& loop_;
  const StackFile& file_;
  Answers given_;
  McpEra era_;
  Secrets secrets_;
  Recorder recorder_;
  IntentTable intents_{Random(0)};
  std::optional<Backend> backend_;
  HttpServer server_;
  std::optional<Launch> launch_;
  std::optional<Connection> connection_;
  /// Since the stack started.
  int failures_ = 0;
  std::multiset<std::string> background_;

  // The latest call:
  Id intent_ = 0;
  bool is_open_ = false;
  Json arguments_;
  std::string lost_route_;
  std::vector<SeenRequest> seen_;
};

}  // namespace faultdrill::init
