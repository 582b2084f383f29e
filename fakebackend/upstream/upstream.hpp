#pragma once

#include <set>

#include "fakebackend/ledger.hpp"
#include "fakebackend/upstream/download.hpp"
#include "fakebackend/upstream/repeats.hpp"

namespace faultdrill {

/// A real service, as the source of healthy answers. What it accepts goes into the ledger.
class Upstream {
 public:
  struct Write {
    std::string route;
    /// Its idempotency key, or empty.
    std::string key;
    /// How late it is passed on.
    Duration after{};
  };
  struct Errand {
    HttpMessage request;
    Id id = 0;
    /// The scheme and host by which the stack reached the backend.
    std::string origin;
    /// Set if it belongs in the ledger.
    std::optional<Write> write;
  };

  Upstream(Loop& loop, Url url, Recorder& recorder, Ledger& ledger)
      : loop_(loop),
        url_(std::move(url)),
        recorder_(recorder),
        ledger_(ledger),
        client_(loop, url_.address),
        errands_(loop) {}

  /// Gives its answer, or 502 if there is none. The request goes on even if the task is cancelled.
  Task<BackendReply> pass_on(Errand errand);

 private:
  struct Slot {
    Signal filled;
    std::optional<BackendReply> reply;
  };

  Task<> run(Errand errand, std::shared_ptr<Slot> slot);
  /// Enters a write in the ledger if it took effect, and gives whether the answer is a replay.
  bool settle(const Errand& errand, const Write& write, const HttpMessage& answer);
  void doubt(Id request, std::string_view problem, bool unclear_repeat = false);

  Loop& loop_;
  Url url_;
  Recorder& recorder_;
  Ledger& ledger_;
  HttpClient client_;
  Repeats repeats_;
  std::multiset<std::string> keys_on_the_way_;
  TaskGroup errands_;
};

/// `ca_file` may be empty. Throws Error unless the text is a URL with no query and the file holds certificates.
Url read_upstream(std::string_view text, const std::string& ca_file);

}  // namespace faultdrill
