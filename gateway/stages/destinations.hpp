#pragma once

#include "gateway/stages/breaker.hpp"

namespace faultdrill::gateway {

/// Where a flow can send a request: a backend behind its own breaker, or a pool of such.
struct Destination {
  struct Member {
    /// Its place among the destinations.
    size_t place = 0;
    /// A higher number serves only while every lower one is open.
    int priority = 0;
    int weight = 1;
  };

  std::string name;
  /// One of the gateway's backends. Empty for whichever the call already has.
  std::string backend;
  std::optional<BreakerOptions> breaker;
  std::vector<Member> pool;
};

/// The breakers and the pools' turns.
class Destinations {
 public:
  Destinations(const Context& context, const std::vector<Destination>& all);

  /// Sends to the one of that name, or else to the first.
  Task<Result> send(const std::string& name, Job& job, const Next& next);

 private:
  struct Live {
    Destination options;
    Stage breaker;
    /// For each member of a pool, how far it is behind its share.
    std::vector<int> credit;
  };

  static Task<Result> send_to_one(const Live& one, Job& job, const Next& next);
  static size_t take_turn(Live& pool, const std::vector<size_t>& candidates);

  std::vector<Live> all_;
};

}  // namespace faultdrill::gateway
