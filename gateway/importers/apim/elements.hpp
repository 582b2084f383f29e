#pragma once

#include "gateway/importers/apim/values.hpp"

// The steps of single elements, without the policies nested in them.
namespace faultdrill::gateway::apim {

enum class Tier : uint8_t { classic, v2, consumption };

/// What reading an element needs, and where it notes its assumptions.
struct Reading {
  Values& values;
  Layer& layer;
  Tier tier{};
};

flow::Repeat read_retry(const XmlElement& element, const Reading& reading);
flow::Forward read_forward_request(const XmlElement& element, const Reading& reading);
flow::Forward read_send_request(const XmlElement& element, const Reading& reading);
/// Any of rate-limit, quota and their -by-key forms.
flow::Limit read_limit(const XmlElement& element, const Reading& reading);

flow::Edit read_set_status(const XmlElement& element, const Reading& reading);
flow::Edit read_set_body(const XmlElement& element, const Reading& reading);
flow::Edit read_set_header(const XmlElement& element, flow::Edit::Part part, const Reading& reading);
/// Or mock-response.
flow::Steps read_return_response(const XmlElement& element, const Reading& reading);

}  // namespace faultdrill::gateway::apim
