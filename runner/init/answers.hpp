#pragma once

#include "common/base/json.hpp"
#include "common/net/http.hpp"

// Guesses at what a backend answers. Each is an answer as a stack file gives it.
namespace faultdrill::init {

Json as_answer(Json body);
/// A list under each name that APIs commonly give one.
Json wrapped_list(const Json& list);
/// A thing whose id is the call's token, so that a later request about it is recognised too.
Json answer_with_token();

bool is_sign_in(const HttpMessage& request);
/// The answer that OAuth or a model API lays down for the request, or null.
Json standard_answer(const HttpMessage& request);

/// What to try on a tool that rejects the default answer, likeliest first.
std::vector<Json> likely_answers(const Json& output_schema);

}  // namespace faultdrill::init
