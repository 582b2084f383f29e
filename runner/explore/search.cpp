#include "runner/explore/search.hpp"

#include <fmt/format.h>

#include "runner/explore/sampler.hpp"

namespace faultdrill::explore {
namespace {

constexpr Duration kUsualTime = 40s;
/// A search that stops short of its required depth is inconclusive, so that depth gets longer.
constexpr Duration kMostUsualTime = 3min;
/// For each tool: random cases beyond those that merging left out, and the most in all.
constexpr size_t kUsualExtraCases = 300;
constexpr size_t kMostUsualCases = 3000;

/// Longer than the stack's own backoff, which would hide whether it read the header. A date rounds up to a second.
Duration retry_wait_for(Duration own_wait) {
  return std::chrono::ceil<std::chrono::seconds>(scaled(own_wait, 1.25) + 300ms);
}

/// As far as its promises tell.
bool leaves_calls_alone(const Subject& subject) {
  const Promises& promises = subject.tool().promises;
  return !promises.breaker && !promises.rate && !promises.concurrency;
}

/// One from each list in turn, so that a search that is cut off has been fair to each tool.
std::vector<Case> in_turns(const std::vector<std::vector<Sequence>>& by_subject) {
  std::vector<Case> cases;
  for (size_t place = 0, before = 1; std::exchange(before, cases.size()) != cases.size(); ++place) {
    for (size_t subject = 0; subject < by_subject.size(); ++subject) {
      if (place >= by_subject[subject].size()) continue;
      cases.push_back({.subject = subject, .is_within_reach = true});
      cases.back().calls = {by_subject[subject][place]};
    }
  }
  return cases;
}

}  // namespace

void Search::run() {
  lab_.allow(options_.time.value_or(options_.cases ? kForever : kMostUsualTime));
  choose_alphabets();
  for (size_t length = 1; length <= options_.wanted_depth() && end_ == SearchEnd::finished; ++length) {
    search_depth(length);
    if (length == options_.required_depth() && !options_.has_budget()) lab_.allow(kUsualTime - lab_.elapsed());
  }
  if (end_ == SearchEnd::finished) search_at_random();
}

// A few failures first show how long the stack waits by itself, and whether its attempts carry their token.
void Search::choose_alphabets() {
  std::vector<Case> outages;
  for (size_t subject = 0; subject < subjects_.size(); ++subject) {
    const Alphabet& faults = subjects_[subject].faults = alphabet_for(subjects_[subject].tool(), retry_wait_for(0s));
    for (const char* slug : {"503", "429", "reset"}) {
      const Sequence twice(2, static_cast<uint8_t>(std::ranges::find(faults, slug, &Fault::slug) - faults.begin()));
      outages.push_back({subject, {twice}});
    }
  }
  // Tools with one deadline get one wait, so that their failures can share a file.
  std::map<Duration, Duration> own_waits;
  const auto own_wait = [&](size_t subject) -> Duration& {
    return own_waits[subjects_[subject].tool().promises.deadline];
  };
  for (const auto& [which, before, seen] : lab_.run(outages, Company::in_turn)) {
    own_wait(which.subject) = std::max(own_wait(which.subject), seen.own_wait);
    tools_[which.subject].has_token |= seen.has_token;
  }
  for (size_t subject = 0; subject < subjects_.size(); ++subject) {
    subjects_[subject].faults = alphabet_for(subjects_[subject].tool(), retry_wait_for(own_wait(subject)));
    tools_[subject].tree = SequenceTree(subjects_[subject].faults.size());
    lab_.set_bears_crowds(subject, may_crowd_ && tools_[subject].has_token && leaves_calls_alone(subjects_[subject]));
  }
}

void Search::search_depth(size_t length) {
  std::vector<std::vector<Sequence>> plans;
  for (const Tool& tool : tools_) plans.push_back(tool.tree.plan(length));
  std::vector<Case> cases = in_turns(plans);
  if (!cases.empty()) options_.on_progress(fmt::format("depth {}: {}", length, counted(cases.size(), "case")));
  try_cases(cases);
  if (length == 1) check_dead_ends(std::move(cases));
}

// Nothing is known yet of what the stack retries, so a crowd that used up a budget of retries would go unnoticed.
void Search::check_dead_ends(std::vector<Case> singles) {
  std::erase_if(singles, [&](const Case& each) {
    return !lab_.bears_crowds(each.subject) || !tools_[each.subject].tree.is_dead_end(each.calls.front());
  });
  const std::vector<Tried> results = lab_.run(singles, Company::in_turn);
  if (results.size() < singles.size()) end_ = SearchEnd::time;
  for (const Tried& tried : results) {
    suspects_.add(tried);
    tools_[tried.which.subject].tree.add(tried.which.calls.front(), tried.seen);
    if (tried.seen.attempts > 1) lab_.set_bears_crowds(tried.which.subject, false);
  }
}

void Search::search_at_random() {
  options_.on_progress("random cases");
  std::vector<Sampler> samplers;
  std::vector<size_t> wanted;
  for (size_t subject = 0; subject < subjects_.size(); ++subject) {
    const Sampler::Options options{subject, options_.wanted_depth(), tools_[subject].has_token};
    samplers.emplace_back(subjects_[subject], tools_[subject].tree, options, random_.derive(subject));
    const size_t usual = std::min(kMostUsualCases, samplers.back().left_out() * 5 / 4 + kUsualExtraCases);
    wanted.push_back(options_.has_budget() ? SIZE_MAX : usual);
  }
  while (end_ == SearchEnd::finished && std::ranges::max(wanted) > 0) {
    std::vector<Case> cases;
    for (size_t turn = 0; turn < lab_.round_size(); ++turn) {
      const size_t subject = turn % subjects_.size();
      std::optional<Case> drawn = wanted[subject] > 0 ? samplers[subject].draw() : std::nullopt;
      wanted[subject] = drawn ? wanted[subject] - 1 : 0;
      if (drawn) cases.push_back(std::move(*drawn));
    }
    try_cases(std::move(cases));
  }
}

void Search::try_cases(std::vector<Case> cases) {
  if (options_.cases && cases.size() > *options_.cases - cases_) {
    cases.resize(*options_.cases - cases_);
    end_ = SearchEnd::cases;
  }
  const std::vector<Tried> results = lab_.run(cases, Company::crowd);
  if (results.size() < cases.size()) end_ = SearchEnd::time;
  cases_ += results.size();
  for (const Tried& tried : results) {
    Tool& tool = tools_[tried.which.subject];
    suspects_.add(tried);
    if (tried.which.is_within_reach) {
      tool.tree.add(tried.which.calls.front(), tried.seen);
    } else {
      ++(tried.which.stagger ? tool.overlapping : tool.longer);
    }
  }
}

bool Search::has_tried(const Case& which) const {
  return which.is_one_call() && tools_[which.subject].tree.has(which.calls.front());
}

Exploration Search::coverage() const {
  const size_t depth = options_.wanted_depth();
  Exploration all{.exhaustive_depth = depth, .merged_depth = depth, .ended_by = end_, .cases = cases_};
  all.elapsed = lab_.elapsed();
  for (size_t subject = 0; subject < subjects_.size(); ++subject) {
    const Tool& tool = tools_[subject];
    ToolCoverage covered{
        .tool = subjects_[subject].tool().name, .longer = tool.longer, .overlapping = tool.overlapping};
    for (const Fault& fault : subjects_[subject].faults) covered.faults.push_back(fault.yaml);
    for (size_t length = 1; length <= depth; ++length) {
      const DepthCoverage& level = covered.depths.emplace_back(tool.tree.coverage(length));
      // A stack that mostly no longer gets this far has not been searched this far.
      const bool is_open = level.left > 0 || 2 * level.unmet > level.tried;
      if (is_open) all.merged_depth = std::min(all.merged_depth, length - 1);
      if (is_open || level.merged > 0) all.exhaustive_depth = std::min(all.exhaustive_depth, length - 1);
    }
    all.tools.push_back(std::move(covered));
    all.starts += lab_.totals(subject).starts;
  }
  return all;
}

}  // namespace faultdrill::explore
