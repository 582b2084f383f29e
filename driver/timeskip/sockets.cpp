#include "driver/timeskip/sockets.hpp"

#include <fmt/core.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/tcp.h>
#include <sys/socket.h>
#include <sys/xattr.h>

#include <filesystem>

#include "common/base/text.hpp"
#include "driver/timeskip/loopback.hpp"
#include "driver/timeskip/proc_files.hpp"

namespace faultdrill::timeskip {
namespace {

/// The kernel's numbers.
enum class State : uint8_t {
  established = 1,
  syn_sent,
  syn_received,
  fin_sent,
  time_wait = 6,
  close_wait = 8,
  listening = 10
};

struct End {
  State state{};
  uint32_t inode = 0;
  bool is_local = false;
  uint32_t unread = 0;
  uint32_t unacknowledged = 0;
  tcp_info info{};
};
/// By own port and peer's port.
using Ends = std::multimap<std::pair<uint16_t, uint16_t>, End>;

End read_end(nlmsghdr* header, const inet_diag_msg& message) {
  End end{State{message.idiag_state}, message.idiag_inode, is_loopback(message.idiag_family, message.id.idiag_dst),
          message.idiag_rqueue, message.idiag_wqueue};
  auto* part = reinterpret_cast<rtattr*>(static_cast<char*>(NLMSG_DATA(header)) + sizeof message);
  for (int size = static_cast<int>(header->nlmsg_len - NLMSG_LENGTH(sizeof message)); RTA_OK(part, size);
       part = RTA_NEXT(part, size)) {
    if (part->rta_type == INET_DIAG_INFO)
      std::memcpy(&end.info, RTA_DATA(part), std::min<size_t>(RTA_PAYLOAD(part), sizeof end.info));
  }
  return end;
}

/// The TCP sockets that the stack holds or that use one of the ports, or nothing if the kernel does not tell.
std::optional<Ends> list_ends(int kernel, const std::set<uint32_t>& inodes, const PortSet& ports) {
  // The older request covers IPv4 and IPv6 in one pass.
  struct {
    nlmsghdr header;
    inet_diag_req body;
  } request{{sizeof request, TCPDIAG_GETSOCK, NLM_F_REQUEST | NLM_F_DUMP},
            {.idiag_ext = 1 << (INET_DIAG_INFO - 1), .idiag_states = 0xfff & ~(1U << uint8_t(State::time_wait))}};
  if (send(kernel, &request, sizeof request, 0) < 0) return std::nullopt;
  Ends ends;
  alignas(nlmsghdr) std::array<char, 32768> buffer;
  for (ssize_t size = 0; (size = recv(kernel, buffer.data(), buffer.size(), 0)) > 0;) {
    for (auto* header = reinterpret_cast<nlmsghdr*>(buffer.data()); NLMSG_OK(header, size);
         header = NLMSG_NEXT(header, size)) {
      if (header->nlmsg_type == NLMSG_ERROR) return std::nullopt;
      if (header->nlmsg_type == NLMSG_DONE)
        return *static_cast<int*>(NLMSG_DATA(header)) == 0 ? std::optional(std::move(ends)) : std::nullopt;
      const auto& message = *static_cast<inet_diag_msg*>(NLMSG_DATA(header));
      const uint16_t own = ntohs(message.id.idiag_sport);
      const uint16_t peer = ntohs(message.id.idiag_dport);
      if (inodes.contains(message.idiag_inode) || ports.has(own) || ports.has(peer))
        ends.emplace(std::pair(own, peer), read_end(header, message));
    }
  }
  return std::nullopt;
}

bool is_in_flight(const End& end, const End* peer) {
  if (end.state == State::listening) return end.unread > 0;
  if (end.state == State::syn_sent || end.state == State::syn_received) return true;
  // The peer's FIN counts as a byte.
  if (end.inode != 0 && end.unread > (end.state == State::close_wait ? 1 : 0)) return true;
  if (end.unacknowledged == 0) return false;
  if (end.info.tcpi_notsent_bytes > 0) return true;
  if (!peer) return end.state == State::established;
  if (end.state == State::fin_sent && peer->state == State::established) return true;
  // An acknowledgement may be put off for 40 ms, but the bytes have arrived if the peer has counted them.
  return end.info.tcpi_bytes_sent == 0 ||
         end.info.tcpi_bytes_sent - end.info.tcpi_bytes_retrans > peer->info.tcpi_bytes_received;
}

/// Collects the inodes of the process's TCP sockets. Gives why another of its descriptors is unsafe, or nothing.
std::string scan_descriptors(pid_t process, std::set<uint32_t>& inodes) {
  const std::string folder = fmt::format("/proc/{}/fd/", process);
  const auto numbers = numbered_entries(folder);
  if (!numbers) return "the stack's descriptors cannot be read";
  for (const int number : *numbers) {
    const std::string path = folder + std::to_string(number);
    std::array<char, 64> link{};
    if (readlink(path.c_str(), link.data(), link.size() - 1) < 0) continue;
    const std::string_view target = link.data();
    if (target == "anon_inode:[timerfd]") return "the stack uses a timerfd, which the kernel times";
    if (std::error_code gone; target.starts_with('/') && std::filesystem::is_fifo(path, gone))
      return "the stack has a named pipe open, whose other end may not share the clock";
    constexpr std::string_view kSocket = "socket:[";
    if (!target.starts_with(kSocket)) continue;
    std::array<char, 32> name{};
    getxattr(path.c_str(), "system.sockprotoname", name.data(), name.size() - 1);
    const std::string_view protocol = name.data();
    if (protocol.starts_with("TCP")) {
      inodes.insert(std::strtoul(link.data() + kSocket.size(), nullptr, 10));
    } else if (!protocol.starts_with("UNIX") && protocol != "NETLINK") {
      return fmt::format("the stack has a {} socket, whose peer may not share the clock", printable(protocol));
    }
  }
  return "";
}

}  // namespace

Sockets::Sockets() : kernel_(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG)) {}

Sight Sockets::examine(const std::set<pid_t>& processes, const PortSet& own_ports, const Loop::Wires& wires) const {
  std::set<uint32_t> inodes;
  for (const pid_t process : processes) {
    if (std::string why = scan_descriptors(process, inodes); !why.empty()) return {.unsafe = std::move(why)};
  }
  const std::optional<Ends> ends = list_ends(kernel_.get(), inodes, own_ports);
  if (!ends) return {.unsafe = "the kernel does not show the state of sockets"};
  Sight sight;
  for (const auto& [ports, end] : *ends) {
    const auto found = ends->find({ports.second, ports.first});
    const End* peer = found == ends->end() ? nullptr : &found->second;
    if (inodes.contains(end.inode) && end.state != State::listening) {
      const bool has_visitor =
          peer && peer->state == State::established && !inodes.contains(peer->inode) && !wires.contains(found->first);
      if (!end.is_local || (!own_ports.has(ports.second) && (has_visitor || !own_ports.has(ports.first))))
        return {.unsafe = "the stack has a connection with something outside the run"};
    }
    if (is_in_flight(end, peer)) sight.hold = Hold::in_flight;
  }
  return sight;
}

}  // namespace faultdrill::timeskip
