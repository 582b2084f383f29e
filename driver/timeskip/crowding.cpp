#include "driver/timeskip/crowding.hpp"

#include <atomic>
#include <utility>

#include "common/base/machine.hpp"
#include "common/base/text.hpp"
#include "driver/timeskip/proc_files.hpp"

namespace faultdrill::timeskip {
namespace {

constexpr Duration kCrowdRemembered = 500ms;

std::atomic<int> busy_stacks = 0;

int runnable_threads() {
  static const Descriptor file = open_to_read("/proc/loadavg");
  // The line reads "0.1 0.2 0.3 RUNNABLE/ALL LAST".
  const std::string line = read_whole(file);
  const std::string_view head = std::string_view(line).substr(0, line.find('/'));
  return parse_number<int>(head.substr(head.rfind(' ') + 1)).value_or(0);
}

}  // namespace

void Crowding::set_busy(bool is_busy) {
  if (std::exchange(is_busy_, is_busy) != is_busy) busy_stacks += is_busy ? 1 : -1;
}

void Crowding::busy_until(Duration end) {
  busy_until_ = end;
  set_busy(true);
}

bool Crowding::has_room(Duration now) {
  if (now >= busy_until_) set_busy(false);
  // Sleepers wake together at the ends of their slices, so one sample says little.
  mean_runnable_ += (runnable_threads() - mean_runnable_) / 8;
  if (mean_runnable_ > 3 * processor_count()) crowded_until_ = now + kCrowdRemembered;
  return now >= crowded_until_ && busy_stacks - (is_busy_ ? 1 : 0) < processor_count();
}

}  // namespace faultdrill::timeskip
