#pragma once

#include "runner/init/probe.hpp"

namespace faultdrill::init {

/// What arrived of a tool's calls, a sign-in aside.
enum class Reach : uint8_t { nothing, not_its_write, backend };

/// Finds out how a tool is to be described. It is called again only as long as its calls arrive.
class Study {
 public:
  /// `answers` are those that have worked for other tools.
  Study(Probe& probe, const Json& listing, ToolDraft& tool, Answers answers, bool allow_writes)
      : probe_(probe), listing_(listing), tool_(tool), answers_(std::move(answers)), allow_writes_(allow_writes) {}

  Task<Reach> run();
  [[nodiscard]] const Sighting& latest() const { return latest_; }

 private:
  Task<> call();
  Task<> find_held_back_write();
  /// Shows which segments vary.
  Task<> compare_with_second_call();
  /// Tries other answers until the tool accepts them, or there are no more.
  Task<> find_answers();
  bool adopt_standard_answers();
  bool guess_again(std::map<std::string, size_t>& guesses);
  /// Fills the draft from the latest call. `earlier` are the routes of the one before, if it went the same way.
  void describe(const std::vector<std::string>& earlier);
  [[nodiscard]] bool has_arrived() const;
  [[nodiscard]] bool writes() const;
  [[nodiscard]] bool hides_its_write() const;
  [[nodiscard]] bool may_go_on() const;
  [[nodiscard]] std::string why_left_out() const;

  Probe& probe_;
  const Json& listing_;
  ToolDraft& tool_;
  Answers answers_;
  bool allow_writes_;
  Sighting latest_;
};

/// The start of what a call said, in quotes.
std::string quoted_result(const Sighting& sighting);

}  // namespace faultdrill::init
