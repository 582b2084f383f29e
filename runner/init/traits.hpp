#pragma once

#include "runner/init/probe.hpp"

// What a tool's listing and its requests say about it. A listing is an entry of `tools/list`.
namespace faultdrill::init {

bool is_marked_read_only(const Json& listing);
/// Whether its name begins, as far as verbs go, with one such as "create" or "send".
bool is_named_as_write(const Json& listing);
/// Whether its hint or, failing that, its name says that it writes.
bool should_write(const Json& listing);
/// Higher for a tool that is likelier to be a read of the backend.
int promise_of_reaching_backend(const Json& listing, const Json& arguments);

/// Hints can lie, so the request counts first.
Effect effect_of(const HttpMessage& request, const Json& listing);
/// The request that the call is for, or null if it only signed in.
const SeenRequest* main_request(const Sighting& sighting, const Json& listing);

/// The header or field that holds an idempotency key, or nothing.
std::string idempotency_field(const HttpMessage& request);
/// Query parameters that a client makes anew for each attempt, such as a timestamp.
std::vector<std::string> volatile_parameters(const HttpMessage& request);

}  // namespace faultdrill::init
