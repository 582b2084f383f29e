#pragma once

#include "fakebackend/control/access.hpp"
#include "fakebackend/control/api.hpp"

namespace faultdrill::control {

/// Checks a request, and gives its endpoint's answer or an error. `local_host` is the address at which it arrived.
HttpMessage dispatch(Api& api, const Access& access, const HttpMessage& request, std::string_view local_host);

}  // namespace faultdrill::control
