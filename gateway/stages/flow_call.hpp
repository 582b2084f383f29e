#pragma once

#include <map>

#include "gateway/stages/flow.hpp"

namespace faultdrill::gateway::flow {

/// What a flow knows of one call. It puts the job's request back as it found it, for a layer further out to repeat.
class Call {
 public:
  Call(Job& job, const Next& next);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  [[nodiscard]] Value value_of(const Expression& expression);
  /// Makes the result the response so far.
  void take(Result result, const ReplyOptions& replies);
  void edit(const Edit& edit);

  Job& job;
  const Next& next;
  std::map<std::string, Value> variables;
  std::string destination;
  HttpMessage response{.status = 200};
  std::string label;
  bool responded = false;
  Value failure;
  /// The caller has part of the response, so no step can change it.
  bool streaming = false;
  /// For the final response, whichever that is.
  Pairs added_headers;
  std::vector<std::function<void()>> at_end;

 private:
  [[nodiscard]] Value value_of_fact(const Expression& fact);

  HttpMessage given_request_;
  std::string given_backend_;
  uint64_t id_;
};

}  // namespace faultdrill::gateway::flow
