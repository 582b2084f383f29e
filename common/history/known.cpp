#include "common/history/known.hpp"

#include "common/config/values.hpp"

namespace faultdrill {

const FieldTable kKnownFields{"a known failure",
                              {
                                  {"check", kScalar, "The check that fails."},
                                  {"tool", kScalar, "The one tool on which it may fail."},
                                  {"reason", kScalar, "Why it is accepted, as reports will show it."},
                              }};

KnownFailure read_known_failure(const Node& node) {
  const Fields fields(node, kKnownFields);
  KnownFailure known{lower(read_text(fields.require("check"))), read_text(fields.require("tool")),
                     std::string(trim(read_text(fields.require("reason"))))};
  if (known.reason.empty()) fields.require("reason").fail("the reason is empty", "say why the failure is accepted");
  return known;
}

}  // namespace faultdrill
