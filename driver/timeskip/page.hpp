#pragma once

#include <array>
#include <atomic>
#include <cstdint>

// The memory that faultdrill and the preloaded library share. All zeroes is its first state.
namespace faultdrill::timeskip {

inline constexpr const char* kPageVariable = "FAULTDRILL_CLOCK";

/// What the library saw the stack do that rules out jumps.
enum class Hazard : uint8_t { none, kernel_timer, socket_timeout, outside_peer, escaped_child, file_time };

class PortSet {
 public:
  void add(uint16_t port) { words_[port / 64] |= uint64_t{1} << (port % 64); }
  void clear() {
    for (auto& word : words_) word = 0;
  }
  [[nodiscard]] bool has(uint16_t port) const { return ((words_[port / 64] >> (port % 64)) & 1) != 0; }
  /// A port that only this set has, or 0.
  [[nodiscard]] uint16_t one_not_in(const PortSet& other) const {
    for (size_t word = 0; word < words_.size(); ++word) {
      if (const uint64_t extra = words_[word] & ~other.words_[word]) return word * 64 + __builtin_ctzll(extra);
    }
    return 0;
  }

 private:
  std::array<std::atomic<uint64_t>, 1024> words_;
};

/// A thread in a timed wait.
struct Waiter {
  std::atomic<int32_t> thread;
  /// With this offset, in microseconds, its deadline falls just where its current slice of real time ends.
  std::atomic<int64_t> most_offset;
  /// For a condition variable: its place in Page::signals, and the count there when the wait began.
  std::atomic<uint32_t> counter;
  std::atomic<uint32_t> signals_seen;
};

struct Page {
  static constexpr uint64_t kMagic = 0x314b434f4c434446;
  static constexpr uint32_t kSignalCounters = 512;
  static constexpr int kOffsetBits = 48;
  static constexpr uint64_t kStir = uint64_t{1} << kOffsetBits;
  static constexpr int64_t offset_in(uint64_t word) { return static_cast<int64_t>(word % kStir); }

  uint64_t magic;
  /// The offset in microseconds, below a count that every wait raises on entry and exit. They share a word so that a
  /// jump fails if any thread has stirred since the look that allowed it.
  std::atomic<uint64_t> clock;
  /// In microseconds. A look counts only if no slice ends during it, so slices must be longer than looks.
  std::atomic<int64_t> look_time;
  /// No jump will come, so waits need no slices.
  std::atomic<bool> is_off;
  std::atomic<Hazard> hazard;
  /// Real wall time in microseconds. A file changed after it was changed by the stack.
  std::atomic<int64_t> fresh_since;
  /// What LD_PRELOAD and the page's variable must hold for a child to share the clock.
  std::array<char, 64> library_path;
  std::array<char, 64> page_path;
  /// Loopback ports on which the rig or the stack listens, and those to which the stack has connected.
  PortSet own_ports;
  PortSet dialed_ports;
  /// The stack's processes that listen on a Unix socket.
  std::array<std::atomic<int32_t>, 64> listeners;
  /// Connections that they have accepted, less those that the stack itself made to them.
  std::atomic<int32_t> unix_visitors;
  /// How often condition variables have been signalled. The first stays 0.
  std::array<std::atomic<uint32_t>, 1 + kSignalCounters> signals;
  std::array<Waiter, 1024> waiters;
};

}  // namespace faultdrill::timeskip
