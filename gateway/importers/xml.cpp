#include "gateway/importers/xml.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "gateway/importers/xml_cursor.hpp"

namespace faultdrill::gateway {
namespace {

constexpr int kDeepest = 64;
constexpr size_t kMostAttributes = 100;

Node read_attribute(XmlCursor& in) {
  Node attribute{.kind = Node::Kind::scalar, .quoted = true, .key_where = in.here()};
  attribute.key = in.name();
  in.expect("=");
  in.skip_space();
  const std::string_view quote = in.sees("'") ? "'" : "\"";
  in.expect(quote);
  in.skip_space();
  attribute.where = in.here();
  attribute.text = in.code();
  while (!in.takes(quote)) {
    if (in.at_end() || in.sees("<")) attribute.fail("this value has no closing quote", "write < in plain text as &lt;");
    attribute.text += in.letter();
  }
  attribute.text = trim(attribute.text);
  return attribute;
}

XmlElement read_element(XmlCursor& in, int depth);

void read_content(XmlCursor& in, XmlElement& element, int depth) {
  Node& text = element.text;
  for (in.skip_remarks(), text.where = in.here(), text.text = in.code(); !in.at_end() && !in.sees("</");) {
    if (in.takes("<![CDATA[")) {
      text.text += in.until("]]>");
    } else if (in.sees("<!--") || in.sees("<?")) {
      in.skip_remarks();
    } else if (in.sees("<")) {
      element.children.push_back(read_element(in, depth + 1));
    } else {
      text.text += in.letter();
    }
  }
  text.text = trim(text.text);
}

XmlElement read_element(XmlCursor& in, int depth) {
  in.count_element();
  XmlElement element;
  element.where = in.here();
  element.attributes.where = element.text.where = element.where;
  if (depth > kDeepest) element.where.fail(fmt::format("nested more than {} levels deep", kDeepest));
  if (in.sees("<!")) element.where.fail("a policy has no DOCTYPE or other declaration", "remove it");
  in.expect("<");
  element.name = in.name();
  for (in.skip_space(); !in.sees(">") && !in.sees("/"); in.skip_space()) {
    Node attribute = read_attribute(in);
    if (element.attributes.find(attribute.key)) attribute.key_where.fail("this attribute appears twice", "keep one");
    if (element.attributes.items.size() == kMostAttributes)
      attribute.key_where.fail(fmt::format("more than {} attributes", kMostAttributes));
    element.attributes.set(std::move(attribute));
  }
  if (in.takes("/>")) return element;
  in.expect(">");
  read_content(in, element, depth);
  const Location end = in.here();
  if (!in.takes("</")) element.where.fail(fmt::format("<{}> is never closed", element.name));
  if (const std::string name = in.name(); name != element.name)
    end.fail(fmt::format("</{}> does not close <{}>", name, element.name),
             fmt::format("write </{}> first", element.name));
  in.expect(">");
  return element;
}

}  // namespace

std::string XmlElement::attribute(std::string_view wanted) const {
  const Node* value = attributes.find(wanted);
  return value ? value->text : "";
}

const XmlElement* XmlElement::child(std::string_view wanted) const {
  const auto found = std::ranges::find(children, wanted, &XmlElement::name);
  return found == children.end() ? nullptr : &*found;
}

bool XmlElement::holds(std::string_view wanted) const {
  return name == wanted || std::ranges::any_of(children, [&](const XmlElement& each) { return each.holds(wanted); });
}

std::vector<XmlElement> parse_xml(const std::shared_ptr<const Source>& source) {
  XmlCursor in(source);
  std::vector<XmlElement> elements;
  for (in.skip_remarks(); !in.at_end(); in.skip_remarks()) elements.push_back(read_element(in, 0));
  if (elements.empty()) in.here().fail("this file holds no element");
  return elements;
}

}  // namespace faultdrill::gateway
