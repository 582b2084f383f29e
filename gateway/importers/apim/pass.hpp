#pragma once

#include "gateway/importers/apim/translator.hpp"

namespace faultdrill::gateway::apim {

/// One pass over a policy, which turns the elements that matter into steps.
class Pass {
 public:
  /// `responses` are the variables of each send-request that is the backend call.
  Pass(const Sections& sections, const std::set<std::string>& responses, const Reading& reading);

  Translation result;
  std::set<std::string> ignored;
  int forwards = 0;

 private:
  void add_children(flow::Steps& steps, const XmlElement& parent);
  flow::Steps children_of(const XmlElement& parent);
  [[nodiscard]] bool is_after_call() const { return section_ >= Section::outbound; }
  void require_section(const XmlElement& element, Section section) const;
  void require_no_needed_output(const XmlElement& element) const;
  void use(Target target);
  bool add_forward(flow::Steps& steps, const flow::Forward& forward, const XmlElement& element);

  // One for each modelled element. Each gives whether this one matters.
  bool base(flow::Steps& steps, const XmlElement& element);
  bool forward_request(flow::Steps& steps, const XmlElement& element);
  bool send_request(flow::Steps& steps, const XmlElement& element);
  bool retry(flow::Steps& steps, const XmlElement& element);
  bool choose(flow::Steps& steps, const XmlElement& element);
  bool set_backend_service(flow::Steps& steps, const XmlElement& element);
  bool set_variable(flow::Steps& steps, const XmlElement& element);
  bool set_header(flow::Steps& steps, const XmlElement& element);
  bool set_status(flow::Steps& steps, const XmlElement& element);
  bool return_response(flow::Steps& steps, const XmlElement& element);
  bool limit_concurrency(flow::Steps& steps, const XmlElement& element);
  bool limit(flow::Steps& steps, const XmlElement& element);

  const std::set<std::string>& responses_;
  Reading reading_;
  bool base_forwards_;
  Section section_{};
  int retry_depth_ = 0;
  /// Whether every way to this point has set a backend.
  bool is_routed_ = false;
};

}  // namespace faultdrill::gateway::apim
