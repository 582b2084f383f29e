#pragma once

#include "reports/report.hpp"

// A run's figures as rows of plain text, which each format escapes and lays out in its own way.
namespace faultdrill {

/// The first row is the heading.
using Rows = std::vector<std::vector<std::string>>;

struct Table {
  std::string title;
  Rows rows;
};

Rows signal_rows(const std::vector<PhaseSignals>& phases);
Rows load_rows(const std::vector<LoadSlice>& slices);
Rows open_loop_rows(const OpenLoop& loop);
std::string breaker_line(const std::vector<BreakerChange>& changes);

/// Those that the run has, of: signals, load, breaker states and failed intents.
std::vector<Table> figure_tables(const Judgement& run);

}  // namespace faultdrill
