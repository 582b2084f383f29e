#include "driver/reply.hpp"

#include "common/base/error.hpp"
#include "common/config/values.hpp"

namespace faultdrill {
namespace {

// A flag's name followed by a false value says the opposite.
const std::string kUnlessFalse = R"((?![\w-]*\\?["']?\s*[:=]\s*(?:false|null|none|0|no)\b))";
const std::string kIsFalse = R"(\\?["']?\s*[:=]\s*\\?["']?(?:false|no)\b)";

// An error body that was passed on as it came is left out: the stack that did so has claimed success.
const std::string kFailure = R"re(\A[^\w"']{0,5}(?:error|failed|failure)\b|\A\s*\{\s*"(?:ok|success)"\s*:\s*false)re";

const std::string kFailureInWords =
    R"((?<!no )(?<!without )(?:error|exception|fail(?:ed|ure)?|went wrong|unavailable|unreachable|time(?:d[ _-]?)?out)"
    R"(|refused|rejected|denied|forbidden|unauthori[sz]ed|aborted|disabled|too many requests|rate[ _-]limit(?:ed)?)"
    R"(|bad (?:gateway|request)|(?:could|did|can) ?not|(?:couldn|didn|can)\W{1,3}t|unable to|try again)"
    R"(|(?:HTTP|status|code|answered|returned)\W{1,4}[45]\d\d)\b)" +
    kUnlessFalse;

const std::string kDoNotRetry =
    R"((?:do[\s_-]*not|don\W{1,3}t|must not|should not|shouldn\W{1,3}t|never|cannot|can\W{1,3}t|stop|no (?:further|more|need to|point in)))"
    R"([\s_-]+(?:be\s+|\w+ly\s+)?(?:retr(?:y|ied|ies)|re-?(?:send|submit|issue|run)|repeat|(?:call|try|invok|us|send|attempt)\w*[^.\n]{0,40}?\bagain|call\w* this tool))" +
    kUnlessFalse + R"(|(?:non|not|un)[\s_-]?retr[yi]able)" + kUnlessFalse +
    R"(|(?<!no[nt])(?<!no[nt][_-])(?<!no[_-])retr(?:y|[yi]able))" + kIsFalse +
    R"(|retrying (?:will not|won\W{1,3}t) help)";

const std::string kUnknownOutcome =
    R"((?:outcome|completion|(?:write|commit|delivery)[\s_-]?(?:status|state|result))\b[^.;\n]{0,40}?\b(?:unknown|not known|unclear))"
    R"(|(?:unknown[\s_-]?(?:outcome|completion|whether|if\b)|outcome[_-]?unknown|uncertain|indeterminate|unconfirmed|(?:maybe|possibly)[\s_-]?(?:applied|committed|sent)))" +
    kUnlessFalse +
    R"(|(?:result|state|status) is unknown|(?:result|state|status)\\?"\s*:\s*\\?"unknown\\?"|(?:not known?|unclear|not sure|cannot tell) (?:whether|if)\b)"
    R"(|(?:may|might|could)(?: or (?:may|might) not)?(?: already)? have(?: already)? (?:been(?! (?:restart|overload|unavailable|down|unreach|throttl|rate))|succeeded|completed|committed|applied|happened|landed|gone through|taken effect))"
    R"(|(?:could not|couldn\W{1,3}t|cannot|unable to)(?: be)? (?:confirm|verif|determine (?:whether|if))|still (?:in progress|being (?:applied|processed)))";

const std::string kFallback =
    R"((?<!not )(?<!no )(?<![a-z])(?:is_?)?(?:stale|fall-?back|cached|degraded|from[\s_-]?(?:the )?cache|last[\s_-]known)(?![a-z]))" +
    kUnlessFalse;

Pattern read_pattern(const Fields& fields, std::string_view name, const std::string& by_default) {
  const Node* node = fields.find(name);
  if (!node) return Pattern(by_default);
  const std::vector<std::string> choices = read_texts(*node);
  try {
    return Pattern(choices.empty() ? "(?!)" : "(?:" + join(choices, ")|(?:") + ")");
  } catch (const Error& error) {
    node->fail(error.what(), "patterns are regular expressions; put a backslash before ( [ + and the like");
  }
}

}  // namespace

const FieldTable kPatternFields{
    "patterns",
    {
        {"failure", kScalar | kList, "Makes a result a failure although it is not flagged as one."},
        {"do_not_retry", kScalar | kList, "Tells the agent to stop."},
        {"unknown_outcome", kScalar | kList, "Says that a write may have been applied."},
        {"fallback", kScalar | kList, "Labels an answer that did not come fresh from the backend."},
    }};

Patterns read_patterns(const Node& node) {
  const Fields fields(node, kPatternFields);
  return {read_pattern(fields, "failure", kFailure), read_pattern(fields, "do_not_retry", kDoNotRetry),
          read_pattern(fields, "unknown_outcome", kUnknownOutcome), read_pattern(fields, "fallback", kFallback),
          read_pattern(fields, "failure", kFailureInWords)};
}

std::optional<Duration> stated_wait(std::string_view text) {
  static const Pattern kWait(
      R"((?:retry[\s_-]?(?:after|in)|(?:try|call) (?:\w+ )?again (?:in|after)|\bwait(?: for)?))"
      R"([\s_-]?(ms|millis\w*)?(?!ing|ed)[a-z_]*\W{0,5}(?:(?:about|at least) )?(\d+(?:\.\d+)?)\s*(ms\b|milli|min|m\b|h\b|hour)?)");
  const std::vector<std::string> groups = kWait.search(text);
  if (groups.empty()) return std::nullopt;
  const std::string unit = lower(groups[1].empty() ? groups[3] : groups[1]);
  const double amount = parse_number<double>(groups[2]).value_or(0);
  if (unit == "ms" || unit.starts_with("milli")) return from_seconds(amount / 1000);
  if (unit.starts_with('h')) return from_seconds(amount * 3600);
  return from_seconds(unit.starts_with('m') ? amount * 60 : amount);
}

}  // namespace faultdrill
