#pragma once

#include "driver/traffic.hpp"
#include "fakebackend/faults/script.hpp"
#include "scenarios/values.hpp"

namespace faultdrill {

/// One phase of a scenario, with its placeholders filled in. Its parts happen in this order.
struct PhasePlan {
  std::string name;
  bool restart = false;
  Script script;
  /// Where the script names a backend.
  std::optional<Node> backend;
  /// Whose routes are faulted. Empty for the scenario's own tool, or for all if it has none.
  std::vector<Node> faulted_tools;
  bool refuse = false;
  bool release = false;
  bool drain = false;
  std::optional<bool> enable;
  Duration wait{};
  /// Whether `wait` and the traffic's length count from the last call that reached the backend.
  bool from_last_attempt = false;
  std::optional<Traffic> traffic;

  /// In words. Empty if it has none.
  [[nodiscard]] std::string fault() const { return refuse ? "connections refused" : script.text(); }
};

extern const FieldTable kPhaseFields;

/// The phases that a node stands for: one for each of `each`, and none if its `when` is not promised.
std::vector<PhasePlan> plan_phases(const Node& node, const ScenarioFacts& facts);
/// The same whatever is promised, to find mistakes before anything starts.
std::vector<PhasePlan> plan_phases_regardless(const Node& node, const ScenarioFacts& facts);

}  // namespace faultdrill
