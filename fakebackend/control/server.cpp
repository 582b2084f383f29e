#include "fakebackend/control/server.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include "fakebackend/control/dispatch.hpp"

namespace faultdrill::control {
namespace {

constexpr size_t kThreads = 16;
constexpr size_t kLargestBody = 4 << 20;
/// httplib matches paths with std::regex, which overflows the stack on a long one.
constexpr size_t kLongestPath = 200;

const httplib::Headers kHeaders{
    {"Cache-Control", "no-store"},
    {"X-Content-Type-Options", "nosniff"},
    {"Content-Security-Policy",
     "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
};

void send(const HttpMessage& answer, httplib::Response& response) {
  response.status = answer.status;
  for (const auto& [name, value] : answer.headers) {
    if (name != "Content-Type") response.set_header(name, value);
  }
  // The charset also keeps httplib from compressing JSON, which takes seconds for a long page.
  response.set_content(answer.body, fmt::format("{}; charset=utf-8", answer.header("Content-Type")));
}

bool has_body_to_read(const httplib::Request& request) {
  const bool may_have_one = request.method == "POST" || request.method == "PUT" || request.method == "DELETE";
  return may_have_one && request.path.size() <= kLongestPath &&
         (request.has_header("Content-Length") || request.has_header("Transfer-Encoding"));
}

}  // namespace

Server::Server(Api& api, Access access)
    : api_(api), access_(std::move(access)), http_(std::make_unique<httplib::Server>()) {
  http_->new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // A connection that is kept open holds a thread, and a refused request's body could pass for the next request.
  http_->set_keep_alive_max_count(1).set_keep_alive_timeout(2).set_tcp_nodelay(true);
  http_->set_default_headers(kHeaders);
  add_handlers();
  bind();
  listening_ = std::async(std::launch::async, [this] { return http_->listen_after_bind(); });
}

Server::~Server() {
  api_.stop();
  // httplib ignores a stop that comes before it runs.
  while (!http_->is_running() && listening_.wait_for(1ms) != std::future_status::ready) {
  }
  http_->stop();
  listening_.wait();
}

void Server::add_handlers() {
  const auto handle = [this](const httplib::Request& request, httplib::Response& response, std::string body) {
    HttpMessage message{.method = request.method, .target = request.target, .body = std::move(body)};
    for (const auto& [name, value] : request.headers) message.headers.push_back({name, value});
    send(dispatch(api_, access_, message, request.local_addr), response);
  };
  // httplib would wait for the body of `curl -X POST`, which has none.
  http_->set_pre_routing_handler([handle](const httplib::Request& request, httplib::Response& response) {
    if (has_body_to_read(request)) return httplib::Server::HandlerResponse::Unhandled;
    handle(request, response, "");
    return httplib::Server::HandlerResponse::Handled;
  });
  // It would also take the body of `curl -d` for a form, and refuse more than 8 kB.
  const auto read_body = [handle](const httplib::Request& request, httplib::Response& response,
                                  const httplib::ContentReader& read) {
    if (request.is_multipart_form_data()) return send(error_response(415, "send the body as JSON or YAML"), response);
    std::string body;
    const bool is_whole =
        read([&](const char* bytes, size_t count) { return body.append(bytes, count).size() <= kLargestBody; });
    if (is_whole) return handle(request, response, std::move(body));
    send(body.size() > kLargestBody
             ? error_response(413, fmt::format("the body is larger than the limit of {} MB", kLargestBody >> 20))
             : error_response(400, "the body was cut short"),
         response);
  };
  http_->Post(".*", read_body).Put(".*", read_body).Delete(".*", read_body);
}

void Server::bind() {
  // In place of httplib's SO_REUSEPORT, with which a second server would share a busy port.
  http_->set_socket_options([this](socket_t socket) {
    const int enabled = 1;
    setsockopt(socket_ = socket, SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
  });
  Address& address = access_.address;
  errno = EADDRNOTAVAIL;
  const int port = address.port == 0 ? http_->bind_to_any_port(address.host)
                                     : (http_->bind_to_port(address.host, address.port) ? address.port : -1);
  if (port < 0) {
    const std::string cause = std::generic_category().message(errno);
    throw Error(fmt::format("the control API cannot listen on {}: {}; see --control-port",
                            printable(address.authority()), cause));
  }
  address.port = port;
  // httplib queues five connections, and a sixth would wait a second.
  listen(socket_, SOMAXCONN);
}

}  // namespace faultdrill::control
