#include "runner/inspect/threshold.hpp"

#include "runner/inspect/opening.hpp"
#include "runner/inspect/rule_fit.hpp"

namespace faultdrill::inspect {
namespace {

constexpr int kMostFailures = 300;
constexpr int kMostOneByOne = 20;
constexpr int kMostWindowSteps = 14;
/// Lets the lag of a start pass, which would blur the times of the calls after it.
constexpr Duration kShortestGap = 300ms;
constexpr Duration kApart = 100ms;
constexpr Duration kLongestGap = 20min;

int failures_in(const SeenCalls& life, BreakerCounts counts) {
  return static_cast<int>(std::ranges::count_if(read_opening(life, counts).results, &Result::failed));
}

}  // namespace

ThresholdSearch::ThresholdSearch(Lab& lab, std::string fault, SeenCalls first, std::optional<Threshold>& threshold)
    : lab_(lab), fault_(std::move(fault)), lives_{std::move(first)}, threshold_(threshold) {}

// A call whose retry was rejected looks like the failed call that opened it.
Task<> ThresholdSearch::find_unit() {
  const int attempts = failures_in(lives_.front(), BreakerCounts::attempts);
  const int calls = failures_in(lives_.front(), BreakerCounts::calls);
  fit_ = fit_threshold(lives_, known_counts_, std::nullopt);
  if (!counts_attempts() && attempts > calls) {
    known_counts_ = co_await find_what_counts(lab_, fault_, attempts);
    fit_ = fit_threshold(lives_, known_counts_, std::nullopt);
  }
  calls_to_open_ = counts_attempts() ? attempts : std::max(1, calls);
}

Outage ThresholdSearch::plain_outage() const {
  return {fault_, opens_one_by_one_ ? 1 : calls_to_open_ + 1, 2 * calls_to_open_ + 10};
}

// A breaker that counts attempts could open and half open again within one wait, unseen, so its calls always overlap.
// Their spacing varies, so that retries do not blur the same count each time.
Outage ThresholdSearch::outage_for(const Experiment& experiment) const {
  constexpr std::array kSpacings{4, 23, 9, 36};
  if (counts_attempts())
    return {fault_, kMostFailures, kMostFailures, 0,
            experiment.is_careful ? kSpacings[1 + lives_.size() % 3] : kSpacings[0]};
  if (experiment.is_careful) return {fault_, 1, std::min(calls_to_open_, kMostOneByOne) + 2};
  return {fault_, calls_to_open_ + 3 + 4 * experiment.successes_between, kMostFailures, experiment.successes_between};
}

Task<> ThresholdSearch::run(Experiment experiment) {
  Loop& loop = lab_.loop();
  co_await lab_.afresh();
  Time first_result = loop.now();
  if (experiment.failures_first > 0) {
    const std::string steps = counts_attempts() ? fault_step(fault_, "times: 1") : lasting(fault_);
    co_await lab_.inject(steps);
    co_await lab_.burst(experiment.failures_first, kApart);
    if (!counts_attempts()) first_result = loop.now();
  }
  const Outage outage = outage_for(experiment);
  // Before slow calls, successes could leave the window before the failures entered it.
  co_await lab_.admits_all(experiment.successes_first + experiment.successes_between - outage.successes);
  co_await lab_.rest_until(first_result + std::max(kShortestGap, experiment.gap));
  const Time start = loop.now();
  lives_.push_back(co_await run_outage(lab_, outage));
  const bool is_plain = !experiment.is_careful && experiment.successes_between == 0;
  if (is_plain && first_rejection(lives_.back())) time_to_open_ = loop.now() - start;
  fit_ = fit_threshold(lives_, known_counts_, fit_);
}

Task<> ThresholdSearch::find_rule() {
  co_await find_unit();
  const Experiment careful{.is_careful = true};
  co_await run(careful);
  opens_one_by_one_ = !counts_attempts() && first_rejection(lives_.back());
  if (counts_attempts()) calls_to_open_ = failures_in(lives_.front(), BreakerCounts::attempts);
  if (opens_one_by_one_) calls_to_open_ = std::max(1, failures_in(lives_.back(), BreakerCounts::calls));
  // Overlapping attempts can blur a count by one or two, so there it takes more to tell the rules apart.
  const Experiment interrupted{.failures_first = counts_attempts() ? std::max(1, calls_to_open_ - 2) : 1,
                               .successes_first = 3};
  if (calls_to_open_ > 1) co_await run(interrupted);
  // Successes on both sides of the first failure, so that no ratio can pass for a count.
  const Experiment diluted{.successes_first = 10, .successes_between = 14};
  co_await run(diluted);
  // With no way to reset it, earlier lives linger in a window.
  if (!lab_.can_reset() && fit_ && fit_->rule != Rule::in_a_row) fit_.reset();
  threshold_ = fit_;
}

// Early results count towards the threshold only if they are still in the window when it is reached.
Task<> ThresholdSearch::narrow_window() {
  constexpr double kNarrow = 1.16;
  const Duration longest = lab_.skips_time() ? kLongestGap : kPatience;
  for (int step = 0; step < kMostWindowSteps && fit_ && fit_->window; ++step) {
    const Estimate window = *fit_->window;
    if (window.high <= kNarrow * window.low || window.low > 0.9 * to_seconds(longest)) break;
    const double age = window.seen ? std::sqrt(window.low * window.high * 0.9) : std::max(70.0, 4 * window.low);
    const Duration gap = std::clamp<Duration>(from_seconds(age) - time_to_open_, 0s, longest);
    const Experiment experiment{.failures_first = fit_->rule == Rule::in_window || step % 2 == 0 ? 1 : 0, .gap = gap};
    co_await run(experiment);
    threshold_ = fit_;
  }
}

Task<> ThresholdSearch::refine() {
  constexpr double kCallsInWindow = 100;
  constexpr int kMostRepeats = 4;
  if (!threshold_) co_return;
  if (fit_->ratio) {
    // Some go first, or the others might make up the minimum, and open it, while they are still few.
    const int half = static_cast<int>(kCallsInWindow * (1 - fit_->ratio->value) / 2) + 1;
    const Experiment diluted{.successes_first = half, .successes_between = half};
    co_await run(diluted);
    threshold_ = fit_;
  }
  co_await narrow_window();
  // Failures that come close together leave the count in doubt, and the healthy call at the start may hide it.
  for (int repeat = 0; repeat < kMostRepeats && fit_ && fit_->count.low < fit_->count.high; ++repeat) {
    const bool forgets = fit_->window && fit_->window->seen;
    const Experiment again{.gap = forgets ? from_seconds(fit_->window->high) : 0s, .is_careful = repeat % 2 == 1};
    co_await run(again);
    threshold_ = fit_;
  }
}

}  // namespace faultdrill::inspect
