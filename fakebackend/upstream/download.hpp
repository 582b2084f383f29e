#pragma once

#include "common/net/http_client.hpp"
#include "fakebackend/reply.hpp"

namespace faultdrill {

/// One exchange with an upstream. Destroying it hangs up.
class Download : public Feed {
 public:
  /// Sends the request at once. `on_problem` hears why, if no whole answer comes.
  Download(Loop& loop, HttpClient& client, HttpMessage request, std::function<void(const std::string&)> on_problem);

  /// Waits for the whole answer, or for the head of one that streams.
  Task<> wait_for_answer();

  /// As much as came, without the body of a stream. The status is 0 if nothing did.
  [[nodiscard]] HttpMessage& response() { return response_; }
  [[nodiscard]] bool streams() const { return streams_; }
  /// Empty unless the state is `broken`.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  Task<> fetch(HttpClient& client, HttpMessage request);
  void take_events(const HttpMessage& so_far, bool is_all);
  void break_off(std::string problem);

  Loop& loop_;
  std::function<void(const std::string&)> on_problem_;
  HttpMessage response_;
  bool streams_ = false;
  /// How much of the body has become events, and how much has been searched for the end of one.
  size_t taken_ = 0;
  size_t searched_ = 0;
  std::string problem_;
  Task<> fetching_;
};

}  // namespace faultdrill
