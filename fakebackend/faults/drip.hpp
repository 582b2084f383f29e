#pragma once

#include <string>

#include "common/net/http.hpp"

// A drip needs a byte for each tick, or a per-read timeout could fire between two.
namespace faultdrill {

/// How many writes a drip is made of: one each 50 ms, and few enough that padded headers fit a proxy's buffer.
size_t drip_ticks(Duration duration);

void pad_headers(std::string& head, Duration duration);
/// Only a JSON body can be padded without a change of meaning.
void pad_body(HttpMessage& response, Duration duration);
/// A server-sent event takes a comment, and a line of JSON takes spaces.
void pad_event(std::string& event, const HttpMessage& response, Duration duration);

}  // namespace faultdrill
