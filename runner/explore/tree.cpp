#include "runner/explore/tree.hpp"

#include <cmath>

namespace faultdrill::explore {
namespace {

Sequence followed_by(Sequence sequence, size_t fault) {
  sequence.push_back(static_cast<uint8_t>(fault));
  return sequence;
}

}  // namespace

void SequenceTree::add(const Sequence& sequence, const Observation& seen) {
  tried_[sequence] = {seen.attempts, treatments_.try_emplace(seen.treatment, treatments_.size()).first->second};
}

std::vector<Sequence> SequenceTree::retried(size_t length) const {
  if (length == 0) return {Sequence()};
  std::vector<Sequence> found;
  for (const auto& [sequence, entry] : tried_) {
    if (sequence.size() == length && entry.attempts > length) found.push_back(sequence);
  }
  return found;
}

/// What a sequence of that length can begin with, in groups that are merged.
std::vector<std::vector<Sequence>> SequenceTree::beginnings(size_t length) const {
  std::vector<std::vector<Sequence>> groups;
  std::map<size_t, size_t> by_treatment;
  for (Sequence& sequence : retried(length - 1)) {
    size_t group = groups.size();
    if (length > kUnmergedDepth) group = by_treatment.try_emplace(tried_.at(sequence).treatment, group).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(std::move(sequence));
  }
  return groups;
}

std::vector<Sequence> SequenceTree::plan(size_t length) const {
  std::vector<Sequence> sequences;
  for (const std::vector<Sequence>& group : beginnings(length)) {
    for (size_t fault = 0; fault < faults_; ++fault)
      sequences.push_back(followed_by(group[fault * group.size() / faults_], fault));
  }
  return sequences;
}

std::vector<Sequence> SequenceTree::untried(size_t length) const {
  std::vector<Sequence> sequences;
  for (const Sequence& beginning : retried(length - 1)) {
    for (size_t fault = 0; fault < faults_; ++fault) {
      if (Sequence next = followed_by(beginning, fault); !has(next)) sequences.push_back(std::move(next));
    }
  }
  return sequences;
}

DepthCoverage SequenceTree::coverage(size_t length) const {
  DepthCoverage depth{.possible = std::pow(faults_, length)};
  for (const std::vector<Sequence>& group : beginnings(length)) {
    for (size_t fault = 0; fault < faults_; ++fault) {
      size_t tried = 0;
      for (const Sequence& beginning : group) {
        const auto found = tried_.find(followed_by(beginning, fault));
        if (found == tried_.end()) continue;
        ++tried;
        depth.unmet += found->second.attempts < length;
      }
      depth.tried += tried;
      (tried > 0 ? depth.merged : depth.left) += group.size() - tried;
    }
  }
  return depth;
}

}  // namespace faultdrill::explore
