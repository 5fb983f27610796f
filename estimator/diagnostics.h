// How well the conditional foretells rows that it has not seen, and whether they contradict it.
// evaluation/findings.h has the results, and docs/reference/checking.md the method.
#pragma once

#include <optional>
#include <vector>

#include "estimator/conditional_density.h"
#include "estimator/evaluation/findings.h"

namespace condop::estimator {

// On `test`, or else by five-fold cross-validation. Over 50,000 rows, 10,000 are scored. Means are
// weighted. The samples are canonical, and `category` tells which givens are categories. `units`
// are those of the rows that are scored.
[[nodiscard]] Diagnostics Diagnose(const Samples& samples, const std::vector<bool>& category,
                                   const Fitter& fit, const std::optional<Samples>& test = {},
                                   const ProgressReport& progress = {}, const Units& units = {});
// Likewise for the method of ConditionalDensity, and any samples. The order of the rows that are
// scored matters only if they are split into blocks. `groups` has a value for each, or none.
[[nodiscard]] Diagnostics Diagnose(Samples samples, const Options& options,
                                   std::optional<Samples> test = {}, HoldOut split = HoldOut::kAuto,
                                   std::vector<double> groups = {});

}  // namespace condop::estimator
