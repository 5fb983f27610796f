// One application of the operator: the density of feature_spec.h, refined if the rows are many.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "estimator/features/binning.h"
#include "estimator/features/spline.h"
#include "estimator/pretrained.h"

namespace condop::estimator {

// The counts that a LogDensitySpline is made from.
struct Histograms {
  // Of `target`, in place of the samples' own. Without `refine`, the two grids are the same.
  Histograms(std::span<const double> target, const Reading& reading, const Samples& samples,
             std::vector<Warp> given, const FeatureSpec& spec, bool refine);

  int factor;
  BinnedSamples fine;    // Sums of weights.
  BinnedSamples coarse;  // On the operator's grid, and summing to the effective number of rows.
};

// `levels` is the number of levels of each given that is a category, and else 0.
[[nodiscard]] std::vector<Warp> GivenWarps(const Samples& samples, std::span<const int> levels);

class LogDensitySpline {
 public:
  LogDensitySpline(const Histograms& histograms, const Pretrained& model);

  [[nodiscard]] operators::Univariate At(const Point& given) const;

 private:
  // A term of the log density.
  struct Layer {
    Eigen::ArrayXXf coefficients;
    int given_cells;
    std::vector<SplineTaps> taps;  // At the places along the target where it is wanted.

    // Adds its values at one point of the warped givens.
    void Add(std::span<const double> v, Eigen::Ref<Eigen::ArrayXf> sum) const;
  };

  operators::Univariate target_;
  std::vector<operators::Univariate> given_;
  std::vector<Layer> layers_;
};

}  // namespace condop::estimator
