#include "driver/timeskip/tcp_table.hpp"

#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>

#include "driver/timeskip/loopback.hpp"

namespace faultdrill::timeskip {
namespace {

constexpr uint32_t bit_of(TcpState state) { return 1U << static_cast<uint8_t>(state); }
constexpr uint32_t kLiveStates = 0xfff & ~bit_of(TcpState::time_wait);

TcpEnd read_end(nlmsghdr* header) {
  const auto& message = *static_cast<inet_diag_msg*>(NLMSG_DATA(header));
  TcpEnd end{message.idiag_family,
             message.id,
             TcpState{message.idiag_state},
             message.idiag_inode,
             is_loopback(message.idiag_family, message.id.idiag_dst),
             message.idiag_rqueue,
             message.idiag_wqueue};
  tcp_info info{};
  auto* part = reinterpret_cast<rtattr*>(static_cast<char*>(NLMSG_DATA(header)) + sizeof message);
  for (int size = static_cast<int>(header->nlmsg_len - NLMSG_LENGTH(sizeof message)); RTA_OK(part, size);
       part = RTA_NEXT(part, size)) {
    if (part->rta_type == INET_DIAG_INFO)
      std::memcpy(&info, RTA_DATA(part), std::min<size_t>(RTA_PAYLOAD(part), sizeof info));
  }
  end.unsent = info.tcpi_notsent_bytes;
  end.sent = info.tcpi_bytes_sent - info.tcpi_bytes_retrans;
  end.received = info.tcpi_bytes_received;
  return end;
}

/// With states, it asks for every socket in them; with none, for the one that `wanted` names.
bool ask(int kernel, inet_diag_req wanted, const std::function<void(const TcpEnd&)>& take) {
  const bool is_scan = wanted.idiag_states != 0;
  wanted.idiag_ext = 1 << (INET_DIAG_INFO - 1);
  std::ranges::fill(wanted.id.idiag_cookie, INET_DIAG_NOCOOKIE);
  // The older request covers IPv4 and IPv6 in one pass.
  struct {
    nlmsghdr header;
    inet_diag_req body;
  } request{{sizeof request, TCPDIAG_GETSOCK, static_cast<uint16_t>(NLM_F_REQUEST | (is_scan ? NLM_F_DUMP : 0))},
            wanted};
  if (send(kernel, &request, sizeof request, 0) < 0) return false;
  alignas(nlmsghdr) std::array<char, 32768> buffer;
  for (ssize_t size = 0; (size = recv(kernel, buffer.data(), buffer.size(), 0)) > 0;) {
    for (auto* header = reinterpret_cast<nlmsghdr*>(buffer.data()); NLMSG_OK(header, size);
         header = NLMSG_NEXT(header, size)) {
      if (header->nlmsg_type == NLMSG_ERROR) return false;
      if (header->nlmsg_type == NLMSG_DONE) return *static_cast<int*>(NLMSG_DATA(header)) == 0;
      take(read_end(header));
      if (!is_scan) return true;
    }
  }
  return false;
}

TcpEnds::key_type ports_of(const inet_diag_sockid& id) { return {ntohs(id.idiag_sport), ntohs(id.idiag_dport)}; }

inet_diag_sockid other_end(inet_diag_sockid id) {
  std::swap(id.idiag_sport, id.idiag_dport);
  std::swap(id.idiag_src, id.idiag_dst);
  return id;
}

}  // namespace

TcpTable::TcpTable() : kernel_(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG)) {}

std::optional<TcpEnds> TcpTable::scan(uint32_t states, const std::set<uint32_t>& inodes, const PortSet& ports) {
  TcpEnds ends;
  const bool is_whole = ask(kernel_.get(), {.idiag_states = states}, [&](const TcpEnd& end) {
    const auto [own, peer] = ports_of(end.id);
    if (inodes.contains(end.inode) || ports.has(own) || ports.has(peer)) ends.emplace(std::pair(own, peer), end);
  });
  return is_whole ? std::optional(std::move(ends)) : std::nullopt;
}

std::optional<TcpEnds> TcpTable::look_up_known(const std::set<uint32_t>& inodes, const PortSet& ports,
                                               const Loop::Wires& wires) {
  std::optional<TcpEnds> ends = scan(bit_of(TcpState::listening), inodes, ports);
  if (!ends) return ends;
  Addresses addresses = known_;
  const uint32_t loopback = htonl(INADDR_LOOPBACK);
  for (const auto& [pair, wire] : wires) {
    const inet_diag_sockid id{htons(pair.first), htons(pair.second), {loopback}, {loopback}};
    if (!addresses.contains({pair.second, pair.first})) addresses.try_emplace(pair, AF_INET, id);
  }
  for (const auto& [pair, address] : addresses) {
    for (const inet_diag_sockid& id : {address.second, other_end(address.second)}) {
      if (ends->contains(ports_of(id))) continue;
      // In place of a connection that has gone, the kernel gives its listener.
      ask(kernel_.get(), {.idiag_family = address.first, .id = id}, [&](const TcpEnd& end) {
        if (end.state != TcpState::listening && end.state != TcpState::time_wait) ends->emplace(ports_of(id), end);
      });
    }
  }
  std::set<uint32_t> unseen = inodes;
  for (const auto& [pair, end] : *ends) unseen.erase(end.inode);
  const bool has_each_wire = std::ranges::all_of(wires, [&](const auto& wire) { return ends->contains(wire.first); });
  return unseen.empty() && has_each_wire ? std::move(ends) : std::nullopt;
}

// A scan walks every socket of the machine, which takes many times as long as the rest of a survey.
std::optional<TcpEnds> TcpTable::list(const std::set<uint32_t>& inodes, const PortSet& ports,
                                      const Loop::Wires& wires) {
  if (std::optional<TcpEnds> ends = look_up_known(inodes, ports, wires)) return ends;
  std::optional<TcpEnds> ends = scan(kLiveStates, inodes, ports);
  if (!ends) return ends;
  known_.clear();
  for (const auto& [pair, end] : *ends) {
    if (end.state != TcpState::listening) known_.try_emplace(pair, end.family, end.id);
  }
  return ends;
}

}  // namespace faultdrill::timeskip
