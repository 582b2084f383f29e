#pragma once

#include <list>
#include <unordered_map>

#include "common/history/secrets.hpp"
#include "fakebackend/faults/delivery.hpp"
#include "fakebackend/service.hpp"
#include "fakebackend/tying.hpp"
#include "fakebackend/upstream/upstream.hpp"

namespace faultdrill {

struct BackendOptions {
  struct Listen {
    std::string name;
    Address address;
  };

  /// Named backends. They have the same routes and one ledger.
  std::vector<Listen> backends{{}};
  std::vector<Route> routes;
  /// The real services that requests are passed on to, by the name of their backend.
  std::map<std::string, Url> upstreams;
};

/// The fake backend. It records each request on arrival, applies the faults, and records how the response ended.
class Backend {
 public:
  struct RouteCounts {
    size_t requests = 0;
    size_t faults = 0;
  };

  /// Listens at once. Throws Error if an address cannot be had.
  Backend(Loop& loop, const BackendOptions& options, Recorder& recorder, Secrets& secrets, IntentTable& intents,
          Random random);

  /// In the order of the options, with the ports that they got.
  [[nodiscard]] std::vector<BackendOptions::Listen> addresses() const;

  /// Starts the script afresh on the routes that `applies` picks, and heals the others.
  void set_script(const Script& script, const std::function<bool(const Route&)>& applies);
  /// Starts the script afresh on the route at that position, and leaves the others as they are.
  void set_route_script(size_t position, const Script& script);
  /// From now on the intent meets the faults that its tool has now, or none, whatever is set later.
  void pin(Id intent, bool healthy);
  /// On the backend of that name, or on all. The others listen.
  void refuse(bool refusing, std::string_view backend = {});
  /// Ends the waits of held requests: a delay is over, and a drip or a hang is reset.
  void release() { release_.notify(); }

  /// From now on it answers attempts to write by itself, and leaves its upstreams' data as it is.
  void keep_writes_from_upstreams() { passes_on_writes_ = false; }

  /// The handlers of an HttpServer, for an owner whose connections outlive this backend.
  Task<> handle(HttpExchange& exchange, std::string_view backend);
  bool drops_unread(const HttpMessage& request, std::string_view backend);

  [[nodiscard]] size_t requests() const { return requests_; }
  /// By the route's position.
  [[nodiscard]] const std::vector<RouteCounts>& route_counts() const { return counts_; }
  [[nodiscard]] size_t held_requests() const { return held_.use_count() - 1; }
  [[nodiscard]] bool holds_requests() const { return held_requests() > 0; }
  [[nodiscard]] const Ledger& ledger() const { return service_.ledger(); }

 private:
  struct Server {
    std::string name;
    std::unique_ptr<HttpServer> http;
  };

  Task<> deliver(HttpExchange& exchange, Id request, BackendReply reply, std::shared_ptr<const Step> step,
                 Duration delay);
  /// `match` has no route if the request is unrouted.
  Task<> relay(HttpExchange& exchange, RequestArrived arrived, RouteMatch match, std::shared_ptr<const Step> step,
               Duration delay);
  [[nodiscard]] bool passes_on(const RequestArrived& arrived, const Route& route, const Step& step) const;
  ScriptRun* script_for(const TiedRequest& tied);
  void record_arrival(RequestArrived& arrived, const HttpMessage& request);

  Loop& loop_;
  Recorder& recorder_;
  Secrets& secrets_;
  IntentTable& intents_;
  Random random_;
  Router router_;
  Service service_;
  /// By the name of their backend. Backends with the same URL share one.
  std::map<std::string, std::shared_ptr<Upstream>, std::less<>> upstreams_;
  bool passes_on_writes_ = true;
  Signal release_;
  Delivery::Context delivery_;
  /// By the route's position.
  std::vector<std::shared_ptr<ScriptRun>> scripts_;
  std::vector<RouteCounts> counts_;
  std::unordered_map<Id, std::shared_ptr<ScriptRun>> pinned_;
  uint64_t scripts_set_ = 0;
  Id requests_ = 0;
  /// Each request that is being held has a copy.
  std::shared_ptr<void> held_ = std::make_shared<int>();
  std::list<Server> servers_;
};

}  // namespace faultdrill
