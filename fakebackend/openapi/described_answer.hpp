#pragma once

#include "fakebackend/answer.hpp"

namespace faultdrill {

/// The response of an operation that stands for success, or null.
struct HealthyResponse {
  int status = 200;
  const Json* response = nullptr;
};
HealthyResponse healthy_response(const Json& operation);

/// That response's example, or else a body made from its schema. A made body repeats the path `parameters` in
/// properties of the same name, and, if it is `marked`, has the markers in its first and last free strings.
Answer described_answer(const Json& operation, const Json& document, const std::vector<std::string>& parameters,
                        bool marked);

}  // namespace faultdrill
