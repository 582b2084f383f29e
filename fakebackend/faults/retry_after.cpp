#include "fakebackend/faults/retry_after.hpp"

#include <fmt/format.h>

namespace faultdrill {

const FieldTable kRetryAfterFields{"retry_after",
                                   {
                                       {"wait", kScalar, "The wait to ask for."},
                                       {"as", kScalar, "seconds (default), date, or ms for the header retry-after-ms."},
                                       {"raw", kScalar, "Text to send as Retry-After, valid or not."},
                                   }};

RetryAfter read_retry_after(const Node& node) {
  if (node.is_scalar()) return {read_duration(node)};
  const Fields fields(node, kRetryAfterFields);
  RetryAfter retry_after{.raw = fields.get("raw", read_text)};
  if (retry_after.raw) return retry_after;
  retry_after.wait = read_duration(fields.require("wait"));
  fields.read("as", retry_after.form, read_enum<RetryAfterForm>);
  return retry_after;
}

Duration RetryAfter::add_to(HttpMessage& response, WallTime now) const {
  using std::chrono::ceil;
  if (raw) {
    set_value(response.headers, "Retry-After", *raw);
    return 0s;
  }
  if (form == RetryAfterForm::date) {
    const WallTime date = ceil<std::chrono::seconds>(now + wait);
    set_value(response.headers, "Retry-After", format_http_date(date));
    return date - now;
  }
  const bool in_ms = form == RetryAfterForm::ms;
  const Duration unit = in_ms ? 1ms : 1000ms;
  const auto units = (wait + unit - 1us) / unit;
  set_value(response.headers, in_ms ? "retry-after-ms" : "Retry-After", std::to_string(units));
  return units * unit;
}

std::string RetryAfter::text() const {
  if (raw) return fmt::format("Retry-After \"{}\"", *raw);
  return fmt::format("Retry-After {}{}", describe(wait),
                     form == RetryAfterForm::seconds ? "" : fmt::format(" as {}", name_of(form)));
}

}  // namespace faultdrill
