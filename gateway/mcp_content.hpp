#pragma once

#include "common/base/json.hpp"
#include "common/net/http.hpp"

// The content blocks of a tool result.
namespace faultdrill::gateway {

Json text_block(std::string_view text);

/// The backend's answer to `target`, by its Content-Type: text, an image, audio, an embedded resource for any other
/// bytes, or a block for each part of `multipart/mixed`.
void append_blocks(const HttpMessage& answer, std::string_view target, Json& content);

}  // namespace faultdrill::gateway
