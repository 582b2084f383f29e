#include "gateway/job.hpp"

namespace faultdrill::gateway {

bool Result::callers_fault() const {
  return response.status / 100 == 4 && response.status != 408 && response.status != 429;
}

bool Result::is_one_of(const std::vector<std::string>& failures) const {
  if (rejected()) return false;
  std::string name = kind == Kind::timeout ? "timeout" : "reset";
  if (kind == Kind::response) name = std::to_string(response.status);
  return std::ranges::count(failures, name) > 0;
}

std::string Result::wait_in_seconds() const {
  return std::to_string(std::chrono::ceil<std::chrono::seconds>(std::max<Duration>(wait, 1s)).count());
}

std::optional<Duration> Result::retry_after(const std::vector<RetryAfterForm>& forms, WallTime now) const {
  const auto honours = [&](RetryAfterForm form) { return std::ranges::count(forms, form) > 0; };
  const std::string_view header = response.header("Retry-After");
  if (const auto ms = parse_number<uint32_t>(response.header("retry-after-ms")); ms && honours(RetryAfterForm::ms)) {
    return std::chrono::milliseconds(*ms);
  }
  if (const auto seconds = parse_number<uint32_t>(header); seconds && honours(RetryAfterForm::seconds)) {
    return std::chrono::seconds(*seconds);
  }
  if (const auto date = parse_http_date(header); date && honours(RetryAfterForm::date))
    return std::max<Duration>(*date - now, 0s);
  return std::nullopt;
}

Context Context::within(std::string_view part) const {
  Context inner = *this;
  inner.place.append(part).append("\n");
  return inner;
}

}  // namespace faultdrill::gateway
