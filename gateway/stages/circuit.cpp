#include "gateway/stages/circuit.hpp"

namespace faultdrill::gateway {

void Circuit::enter(State state) {
  state_ = state;
  ++generation_;
  probes_open_ = probes_passed_ = failures_ = slow_calls_ = 0;
  window_.clear();
}

void Circuit::follow(const BreakerOptions& options) {
  if (options == options_) return;
  options_ = options;
  // Half open is entered anew, as the new options have it.
  enter(state_ == State::closed ? State::closed : State::open);
}

std::optional<uint64_t> Circuit::admit(Time now) {
  if (state_ == State::open && now >= open_until_) enter(options_.probes == 0 ? State::closed : State::half_open);
  const int probes_taken = probes_open_ + (options_.renews_probes ? 0 : probes_passed_);
  if (state_ == State::open || (state_ == State::half_open && probes_taken >= options_.probes)) return std::nullopt;
  if (state_ == State::half_open) ++probes_open_;
  return generation_;
}

void Circuit::give_back(uint64_t ticket) {
  if (ticket == generation_ && state_ == State::half_open) --probes_open_;
}

void Circuit::record(uint64_t ticket, const Sample& sample) {
  if (ticket != generation_) return;
  give_back(ticket);
  if (state_ == State::half_open ? sample.failed || sample.slow : trips_after(sample)) {
    enter(State::open);
    open_until_ = sample.at + sample.open_for;
  } else if (state_ == State::half_open && ++probes_passed_ >= options_.closes_after) {
    enter(State::closed);
  }
}

void Circuit::count(const Sample& sample, int step) {
  if (sample.failed || (sample.slow && !options_.slow_ratio)) failures_ += step;
  if (sample.slow) slow_calls_ += step;
}

bool Circuit::trips_after(Sample sample) {
  count(sample, 1);
  if (options_.window) {
    const Time now = sample.at;
    if (options_.buckets > 0 && !window_.empty() && now - window_.back().at < *options_.window / options_.buckets)
      sample.at = window_.back().at;
    window_.push_back(sample);
    for (; window_.front().at + *options_.window <= now; window_.pop_front()) count(window_.front(), -1);
  } else if (!sample.failed && !sample.slow) {
    failures_ = 0;
  }
  if (!options_.opens_on_success && !sample.failed) return false;
  if (!options_.ratio) return failures_ >= options_.opens_after;
  const auto calls = static_cast<double>(window_.size());
  return calls >= options_.min_calls && ((failures_ > 0 && failures_ >= *options_.ratio * calls) ||
                                         (options_.slow_ratio && slow_calls_ >= *options_.slow_ratio * calls));
}

}  // namespace faultdrill::gateway
