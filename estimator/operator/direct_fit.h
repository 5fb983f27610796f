// Fits direct_conditional.h. The frames' weight is by stacking, on the rows' likelihoods.
#pragma once

#include <vector>

#include "estimator/operator/direct_conditional.h"
#include "estimator/operator/row_scorer.h"
#include "estimator/options.h"

namespace condop::estimator {

struct DirectFit {
  DirectConditional conditional;
  Samples rows;  // Up to 50,000, evenly spread.
  std::vector<RowScore> scores;
};

// `samples` is canonical, finite and within the bounds.
[[nodiscard]] DirectFit FitDirect(Samples samples, const Options& options);

}  // namespace condop::estimator
