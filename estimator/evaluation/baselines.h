// A simple forecast to compare with, as a CDF on common bins of the target.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

// Bins of about equal counts. No value lies on an edge, so a narrow spike earns nothing.
struct TargetBins {
  TargetBins(std::span<const double> sorted, int most);

  [[nodiscard]] Eigen::Index Locate(double value) const;

  std::vector<double> edges;    // Between the bins; the outer two are unbounded.
  std::vector<double> medians;  // Of each bin's values.
};

class Baselines {
 public:
  Baselines(const Samples& samples, const std::vector<bool>& category, const TargetBins& bins);

  // A Gaussian kernel estimate with Silverman's bandwidths, from up to 5,000 rows. A category's
  // kernel keeps its own level alone.
  [[nodiscard]] Eigen::ArrayXd PlugIn(const Point& given) const;

 private:
  std::vector<Eigen::ArrayXd> given_;
  std::vector<double> bandwidths_;  // Zero for a category.
  Eigen::ArrayXd weights_;
  std::vector<Eigen::Index> bins_;
  Eigen::MatrixXd steps_;  // [edge, bin]: the CDF of a kernel at the bin's median.
};

}  // namespace condop::estimator
