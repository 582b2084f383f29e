#include "driver/timeskip/sockets.hpp"

#include <fmt/format.h>
#include <sys/xattr.h>

#include <filesystem>

#include "common/base/text.hpp"
#include "driver/timeskip/proc_files.hpp"

namespace faultdrill::timeskip {
namespace {

bool is_in_flight(const TcpEnd& end, const TcpEnd* peer) {
  if (end.state == TcpState::listening) return end.unread > 0;
  if (end.state == TcpState::syn_sent || end.state == TcpState::syn_received) return true;
  // The peer's FIN counts as a byte.
  if (end.inode != 0 && end.unread > (end.state == TcpState::close_wait ? 1 : 0)) return true;
  if (end.unacknowledged == 0) return false;
  if (end.unsent > 0) return true;
  if (!peer) return end.state == TcpState::established;
  if (end.state == TcpState::fin_sent && peer->state == TcpState::established) return true;
  // An acknowledgement may be put off for 40 ms, but the bytes have arrived if the peer has counted them.
  return end.sent == 0 || end.sent > peer->received;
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

Sight Sockets::examine(const std::set<pid_t>& processes, const PortSet& own_ports, const Loop::Wires& wires) {
  std::set<uint32_t> inodes;
  for (const pid_t process : processes) {
    if (std::string why = scan_descriptors(process, inodes); !why.empty()) return {.unsafe = std::move(why)};
  }
  const std::optional<TcpEnds> ends = table_.list(inodes, own_ports, wires);
  if (!ends) return {.unsafe = "the kernel does not show the state of sockets"};
  Sight sight;
  for (const auto& [ports, end] : *ends) {
    const auto found = ends->find({ports.second, ports.first});
    const TcpEnd* peer = found == ends->end() ? nullptr : &found->second;
    if (inodes.contains(end.inode) && end.state != TcpState::listening) {
      const bool has_visitor = peer && peer->state == TcpState::established && !inodes.contains(peer->inode) &&
                               !wires.contains(found->first);
      if (!end.is_local || (!own_ports.has(ports.second) && (has_visitor || !own_ports.has(ports.first))))
        return {.unsafe = "the stack has a connection with something outside the run"};
    }
    if (is_in_flight(end, peer)) sight.hold = Hold::in_flight;
  }
  return sight;
}

}  // namespace faultdrill::timeskip
