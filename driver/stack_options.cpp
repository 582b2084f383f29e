#include "driver/stack_options.hpp"

namespace faultdrill {

Command::Command(const Node& node, const std::vector<std::string>& placeholders) {
  if (node.is_scalar() ? trim(node.text).empty() : node.items.empty()) node.fail("this command is empty");
  if (node.is_scalar()) {
    words_ = {Template::text(scalar_node("/bin/sh")), Template::text(scalar_node("-c")), Template::shell_line(node)};
  }
  for (const Node& word : node.items) words_.push_back(Template::text(word));
  for (const Template& word : words_) word.allow_only(placeholders);
}

std::vector<std::string> Command::render(const Fillings& fillings) const {
  std::vector<std::string> arguments;
  for (const Template& word : words_) arguments.push_back(word.render(fillings));
  return arguments;
}

bool Command::uses(std::string_view placeholder) const {
  return std::ranges::any_of(words_, [&](const Template& word) { return word.uses(placeholder); });
}

}  // namespace faultdrill
