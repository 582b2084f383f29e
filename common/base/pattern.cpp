#include "common/base/pattern.hpp"

#include <boost/regex.hpp>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace faultdrill {
namespace {

template <typename Action>
auto guarded(const std::string& expression, Action action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw Error(printable("the pattern " + expression + " does not work: " + error.what()));
  }
}

}  // namespace

// Not std::regex, which overflows the stack on 30 kB of text.
struct Pattern::Compiled {
  std::string expression;
  boost::regex regex;
};

Pattern::Pattern(const std::string& expression) {
  compiled_ = guarded(expression, [&] {
    const boost::regex regex(expression, boost::regex::perl | boost::regex::icase | boost::regex::no_mod_m);
    return std::make_shared<const Compiled>(Compiled{expression, regex});
  });
}

std::vector<std::string> Pattern::search(std::string_view text) const {
  return guarded(compiled_->expression, [&] {
    boost::cmatch groups;
    if (!boost::regex_search(text.begin(), text.end(), groups, compiled_->regex)) return std::vector<std::string>();
    return std::vector<std::string>(groups.begin(), groups.end());
  });
}

std::string Pattern::replace(const std::string& text, const char* format) const {
  return guarded(compiled_->expression, [&] {
    std::string result;
    boost::regex_replace(std::back_inserter(result), text.data(), text.data() + text.size(), compiled_->regex, format);
    return result;
  });
}

}  // namespace faultdrill
