#include "common/net/http_parser.hpp"

#include <boost/beast/http/basic_parser.hpp>

namespace faultdrill {
namespace {

namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;
using View = boost::beast::string_view;
using Progress = HttpParser::Progress;

template <bool kIsRequest>
class MessageFiller final : public http::basic_parser<kIsRequest> {
 public:
  explicit MessageFiller(HttpMessage& message) : message_(message) {
    this->header_limit(kLargestHttpHead);
    this->body_limit(kLargestHttpBody);
  }

  Progress read(Stream& stream) {
    ErrorCode error;
    while (!error && !this->is_done() && !stream.input().empty()) {
      stream.consume(this->put(boost::asio::buffer(stream.input().data(), stream.input().size()), error));
    }
    if (error == http::error::header_limit) return Progress::head_too_large;
    if (error == http::error::body_limit) return Progress::body_too_large;
    if (error && error != http::error::need_more) return Progress::malformed;
    if (!this->is_header_done()) return Progress::in_head;
    const bool ended_by_close = stream.state() == Stream::State::closed && !this->is_done() && this->need_eof();
    return this->is_done() || ended_by_close ? Progress::complete : Progress::in_body;
  }

  [[nodiscard]] int version() const { return version_; }

 private:
  void on_request_impl(http::verb /*verb*/, View method, View target, int version, ErrorCode& /*error*/) override {
    version_ = version;
    message_.method = method;
    message_.target = target;
  }
  void on_response_impl(int status, View /*reason*/, int /*version*/, ErrorCode& /*error*/) override {
    message_.status = status;
  }
  void on_field_impl(http::field /*field*/, View name, View value, ErrorCode& /*error*/) override {
    message_.headers.push_back({name, value});
  }
  // No `override`, since Beast 1.81 lacks it and gives trailers to on_field_impl.
  void on_trailer_field_impl(http::field field, View name, View value, ErrorCode& error) {
    on_field_impl(field, name, value, error);
  }
  size_t on_body_impl(View bytes, ErrorCode& /*error*/) override {
    message_.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }
  size_t on_chunk_body_impl(uint64_t /*remaining*/, View bytes, ErrorCode& error) override {
    return on_body_impl(bytes, error);
  }
  void on_header_impl(ErrorCode& /*error*/) override {}
  void on_body_init_impl(const boost::optional<uint64_t>& /*length*/, ErrorCode& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, View /*extensions*/, ErrorCode& /*error*/) override {}
  void on_finish_impl(ErrorCode& /*error*/) override {}

  HttpMessage& message_;
  int version_ = 0;
};

}  // namespace

struct HttpParser::Beast {
  Expect expect;
  std::optional<MessageFiller<true>> request;
  std::optional<MessageFiller<false>> response;
};

HttpParser::HttpParser(Expect expect) : beast_(std::make_unique<Beast>()) {
  beast_->expect = expect;
  restart();
}
HttpParser::~HttpParser() = default;

void HttpParser::restart() {
  message_.status = 0;
  message_.headers.clear();
  message_.body = std::string();
  if (beast_->expect == Expect::request) {
    beast_->request.emplace(message_);
  } else {
    beast_->response.emplace(message_).skip(beast_->expect == Expect::response_to_head);
  }
}

Progress HttpParser::read(Stream& stream) {
  return beast_->request ? beast_->request->read(stream) : beast_->response->read(stream);
}

bool HttpParser::takes_chunks() const { return beast_->request && beast_->request->version() >= 11; }

bool HttpParser::keeps_alive() const {
  return beast_->request ? beast_->request->keep_alive() : beast_->response->keep_alive();
}

}  // namespace faultdrill
