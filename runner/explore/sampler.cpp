#include "runner/explore/sampler.hpp"

namespace faultdrill::explore {
namespace {

constexpr size_t kLongestSequence = 16;
constexpr int kMostOverlapping = 3;
constexpr auto kStaggers = std::to_array<Duration>({0ms, 0ms, 50ms, 300ms});

}  // namespace

Sampler::Sampler(const Subject& subject, const SequenceTree& tree, Options options, Random random)
    : subject_(subject),
      options_(options),
      random_(random),
      most_at_once_(options.may_overlap
                        ? std::min(kMostOverlapping, subject.tool().promises.concurrency.value_or(kMostOverlapping))
                        : 1) {
  for (const Sequence& first : tree.retried(1)) retried_.push_back(first.front());
  gather_left_out(tree);
}

void Sampler::gather_left_out(const SequenceTree& tree) {
  std::vector<std::tuple<ptrdiff_t, size_t, uint64_t, Sequence>> ranked;
  for (size_t length = 1; length <= options_.depth; ++length) {
    for (Sequence& sequence : tree.untried(length)) {
      const auto rare = std::ranges::count_if(sequence, [&](uint8_t each) { return !subject_.faults[each].is_common; });
      ranked.emplace_back(rare, length, random_(), std::move(sequence));
    }
  }
  std::ranges::sort(ranked, std::greater());
  for (auto& entry : ranked) left_out_.push_back(std::move(std::get<Sequence>(entry)));
}

uint8_t Sampler::draw_fault(bool is_last) {
  const auto any = [&] {
    return is_last || retried_.empty() ? static_cast<uint8_t>(below(subject_.faults.size()))
                                       : retried_[below(retried_.size())];
  };
  // A second draw favours the common ones.
  const uint8_t fault = any();
  return subject_.faults[fault].is_common ? fault : any();
}

Sequence Sampler::draw_sequence(size_t length) {
  // Two faults in turn wear down a count that each of them starts again.
  const bool alternates = below(3) == 0;
  Sequence sequence;
  for (size_t step = 0; step < length; ++step)
    sequence.push_back(alternates && step >= 2 ? sequence[step - 2] : draw_fault(step + 1 == length && !alternates));
  return sequence;
}

Case Sampler::draw_longer() {
  const size_t shortest = options_.depth + 1;
  const size_t longest = std::clamp<size_t>(subject_.tool().promises.attempts + 1, shortest, kLongestSequence);
  Sequence sequence = draw_sequence(shortest + below(longest - shortest + 1));
  return {options_.subject, {std::move(sequence)}};
}

Case Sampler::draw_overlapping() {
  Case drawn{.subject = options_.subject, .stagger = kStaggers[below(kStaggers.size())]};
  drawn.calls.resize(2 + below(most_at_once_ - 1));
  const size_t longest = retried_.empty() ? 1 : 2;
  for (Sequence& call : drawn.calls)
    call = draw_sequence(&call == &drawn.calls.front() ? 1 + below(longest) : below(longest + 1));
  return drawn;
}

std::optional<Case> Sampler::draw() {
  constexpr size_t kOneInHowMany = 6;
  constexpr int kTries = 50;
  const bool can_overlap = most_at_once_ > 1;
  const bool can_go_longer = !retried_.empty();
  const bool goes_beyond = (can_overlap || can_go_longer) && (left_out_.empty() || below(kOneInHowMany) == 0);
  for (int tries = 0; goes_beyond && tries < kTries; ++tries) {
    Case drawn = can_overlap && (!can_go_longer || below(2) == 0) ? draw_overlapping() : draw_longer();
    if (drawn_.insert(drawn).second) return drawn;
  }
  if (left_out_.empty()) return std::nullopt;
  Case drawn{.subject = options_.subject, .is_within_reach = true};
  drawn.calls.push_back(std::move(left_out_.back()));
  left_out_.pop_back();
  return drawn;
}

}  // namespace faultdrill::explore
