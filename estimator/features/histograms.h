// The counts that the operator is applied to.
#pragma once

#include <span>
#include <vector>

#include "estimator/features/binning.h"
#include "estimator/features/feature_spec.h"

namespace condop::estimator {

struct Histograms {
  // Of `target`, in place of the samples' own. The fine grid is at most `finest` times finer.
  Histograms(std::span<const double> target, const Reading& reading, const Samples& samples,
             std::vector<Warp> given, const FeatureSpec& spec, int finest);

  // How many times finer than the operator's grid the rows can support, from 1 to 4. It grows
  // continuously with them.
  double fineness;
  int factor;            // The power of two above that.
  BinnedSamples fine;    // Sums of weights.
  BinnedSamples coarse;  // On the operator's grid, and summing to the effective number of rows.
};

// `levels` is the number of levels of each given that is a category, and else 0.
[[nodiscard]] std::vector<Warp> GivenWarps(const Samples& samples, std::span<const int> levels);

}  // namespace condop::estimator
