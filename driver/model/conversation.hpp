#pragma once

#include "common/net/waiting.hpp"
#include "driver/model/dialect.hpp"
#include "driver/reply.hpp"

namespace faultdrill::model {

/// One intent as the scripted model lives it. The driver decides on each call, and the program's request waits for
/// that.
class Conversation {
 public:
  Conversation(Loop& loop, std::string tool, std::string token)
      : loop_(loop), changed_(loop), tool_(std::move(tool)), token_(std::move(token)) {}

  // For the driver.

  /// Waits until the program has asked the model with the tool on offer, has ended its turn, or has had its time.
  Task<> wait_until_asked(Time deadline);
  [[nodiscard]] bool was_asked() const { return asked_; }
  /// The tools of the last request that lacked this one, if there was such a request.
  [[nodiscard]] const std::optional<std::vector<std::string>>& other_tools() const { return other_tools_; }
  /// Issues a call, and gives its result as the model saw it: `unclear` unless it was flagged as an error.
  Task<Reply> call(Json arguments);
  [[nodiscard]] bool has_open_call() const { return results_.size() < calls_.size(); }
  /// From now on the model answers in words.
  void close();

  // For the program.

  /// Whether this is the prompt, or the result of one of the calls.
  [[nodiscard]] bool owns(const Said& said) const;
  /// The call to answer the request with, or nothing.
  Task<std::optional<ToolCall>> answer(Request request);
  /// The program has ended its turn. The reply is for a call whose result the model has not seen.
  void end(Reply reply);
  [[nodiscard]] const std::optional<Reply>& ending() const { return ending_; }

 private:
  /// Which call this answers, from 1, or 0.
  [[nodiscard]] size_t step_of(const Said& said) const;
  void hear(const Request& request, bool may_call);

  Loop& loop_;
  Signal changed_;
  std::string tool_;
  std::string token_;
  std::vector<ToolCall> calls_;
  std::vector<Reply> results_;
  std::optional<std::vector<std::string>> other_tools_;
  std::optional<Reply> ending_;
  bool asked_ = false;
  bool closed_ = false;
};

}  // namespace faultdrill::model
