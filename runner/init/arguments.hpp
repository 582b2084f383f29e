#pragma once

#include <optional>

#include "common/base/json.hpp"

namespace faultdrill::init {

/// Arguments that fit a tool's input schema, with `{{token}}`, `{{uuid}}` or `{{number}}` wherever one fits. They are
/// the required ones and, if none of those takes a token, an optional one that does. Empty if nothing fits.
std::optional<Json> make_arguments(const Json& schema);

bool has_token(const Json& arguments);
/// Whether a property of this name picks out one thing, as `invoice_id` does.
bool names_an_id(std::string_view name);

}  // namespace faultdrill::init
