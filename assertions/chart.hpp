#pragma once

#include "assertions/verdict.hpp"
#include "common/history/index.hpp"

namespace faultdrill {

/// What is needed to draw a history. Its size does not grow with the number of events.
struct Chart {
  static constexpr int kColumns = 1000;

  /// A row of the timeline. A rejected call made no attempt; other requests are lookups and the like.
  enum class Row : uint8_t { succeeded, failed, rejected, answered, faulted, other, commit };
  static constexpr size_t kRows = 7;

  /// Events of one row that touch or overlap.
  struct Bar {
    int from = 0;
    int to = 0;
    size_t count = 1;
    /// When the first of them began, and what it was.
    Time t{};
    std::string text;
  };

  struct Stretch {
    Time from{};
    Time to{};
    std::string name;
    std::string fault;
  };

  /// Calls count where they begin.
  struct Bucket {
    size_t succeeded = 0;
    size_t failed = 0;
    size_t rejected = 0;
    size_t attempts = 0;
  };

  /// The time at each column. Busy stretches get more columns than idle ones. Empty if nothing happened.
  std::vector<Time> columns;
  std::array<std::vector<Bar>, kRows> rows;
  std::vector<Stretch> phases;
  /// Of equal length, from the first column's time.
  std::vector<Bucket> buckets;
  Duration bucket_length{};

  [[nodiscard]] int column_of(Time time) const;
  [[nodiscard]] size_t count(Row row) const;
};

Chart chart_of(const Index& index);

}  // namespace faultdrill
