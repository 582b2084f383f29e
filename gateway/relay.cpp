#include "gateway/relay.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"

namespace faultdrill::gateway {

void Relay::pass_on(const HttpMessage& so_far) {
  if (exchange_.body_for(so_far).size() == sent_) return;
  if (!std::exchange(has_begun_, true)) {
    HttpMessage bare{.status = so_far.status, .headers = so_far.headers};
    drop_hop_headers(bare);
    std::string head = exchange_.head_for(bare);
    replace_all(head, "\r\nContent-Length: 0\r\n", "\r\nTransfer-Encoding: chunked\r\n");
    exchange_.write(head + "\r\n");
  }
  const std::string_view fresh = std::string_view(so_far.body).substr(std::exchange(sent_, so_far.body.size()));
  exchange_.write(fmt::format("{:x}\r\n{}\r\n", fresh.size(), fresh));
}

void Relay::finish(bool is_whole) { is_whole ? exchange_.write("0\r\n\r\n") : exchange_.close(); }

}  // namespace faultdrill::gateway
