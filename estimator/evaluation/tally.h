// From the outcomes of single rows to scores and comparisons, overall and along each given.
#pragma once

#include <vector>

#include "estimator/evaluation/findings.h"
#include "estimator/evaluation/outcomes.h"

namespace condop::estimator {

// It leaves out how the rows were split, and the verdict.
[[nodiscard]] Diagnostics Tally(const Forecaster& forecaster, const std::vector<bool>& category);

}  // namespace condop::estimator
