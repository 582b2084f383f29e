#include "runner/explore/case.hpp"

#include <numeric>

namespace faultdrill::explore {
namespace {

size_t intricacy(const Case& which) {
  size_t sum = 0;
  for (const Sequence& call : which.calls) sum = std::accumulate(call.begin(), call.end(), sum);
  return sum;
}

}  // namespace

size_t Case::steps() const {
  size_t sum = 0;
  for (const Sequence& call : calls) sum += call.size();
  return sum;
}

bool operator<(const Case& one, const Case& other) {
  const auto rank = [](const Case& each) {
    return std::tuple(each.calls.size(), each.steps(), intricacy(each), each.stagger, each.calls, each.subject);
  };
  return rank(one) < rank(other);
}

Script script_of(const Sequence& sequence, const Alphabet& faults) {
  Script script{.per = Script::Per::intent};
  for (const uint8_t fault : sequence) script.steps.push_back(faults[fault].step);
  return script;
}

std::string describe(const Sequence& sequence, const Alphabet& faults) {
  return sequence.empty() ? "no fault" : script_of(sequence, faults).text();
}

std::string describe(const Case& which, const Alphabet& faults) {
  std::vector<std::string> calls;
  for (const Sequence& call : which.calls) calls.push_back(describe(call, faults));
  return join(calls, which.stagger ? "; and in an overlapping call: " : "; and in the next call: ");
}

}  // namespace faultdrill::explore
