#include "runner/init/variables.hpp"

#include <filesystem>

#include "common/base/error.hpp"
#include "common/base/pattern.hpp"
#include "common/history/secrets.hpp"

namespace faultdrill::init {

Pair variable_in(const std::string& text) {
  static const Pattern kName(R"(^[a-z_][\w.-]*$)");
  const std::string name = text.substr(0, text.find('='));
  if (!kName.found_in(name)) throw Error("a variable is given as NAME=VALUE, or as NAME to pass on faultdrill's own");
  return {name, name == text ? "{{env." + name + "}}" : text.substr(name.size() + 1)};
}

// A setting such as AUTH_MODE=basic is not one: with a made-up value it would be another stack.
bool is_secret(const Pair& given) {
  static const Pattern kSecretName(
      "(?:token|secret|key|passw(?:or)?d|pwd|credentials?|auth(?:orization)?|cookie|jwt|(?:^|_)pa(?:t|ss))$");
  static const Pattern kSetting(R"(^(?:true|false|yes|no|on|off|none|\d{0,3})$|^https?://)");
  static const Pattern kIssued(R"(^(?:[sr]k|gh[ops]|glpat|xox[abp])[-_][-\w]{12})");
  constexpr size_t kLongestSetting = 15;
  const auto& [name, value] = given;
  if (contains(value, "{{")) return false;
  if (kIssued.found_in(value) || Secrets().excerpt(value, value.size()) != value) return true;
  std::error_code not_a_path;
  if (kSetting.found_in(value) || std::filesystem::exists(value, not_a_path)) return false;
  return kSecretName.found_in(name) || (is_secret_name(name) && value.size() > kLongestSetting);
}

Pairs secrets_in(const std::vector<std::string>& env) {
  Pairs secrets;
  for (const std::string& text : env) {
    if (Pair variable = variable_in(text); is_secret(variable)) secrets.push_back(std::move(variable));
  }
  return secrets;
}

}  // namespace faultdrill::init
