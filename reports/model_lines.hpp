#pragma once

#include "common/base/url.hpp"
#include "reports/report.hpp"

namespace faultdrill {

/// What all the runs say of the policies behind them, each thing once.
ModelInfo model_of(const Report& report);
/// The same as labelled lines. Empty unless a vendor's policy or several layers ran.
Pairs model_lines(const ModelInfo& model);

}  // namespace faultdrill
