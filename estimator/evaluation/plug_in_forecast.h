// A simple forecast to compare with, as a CDF on common bins of the target.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "estimator/evaluation/scorer.h"
#include "estimator/samples.h"

namespace condop::estimator {

class PlugInForecast {
 public:
  PlugInForecast(const Samples& samples, const std::vector<bool>& category, const TargetBins& bins);

  // A Gaussian kernel estimate with Silverman's bandwidths, from up to 5,000 rows. A category's
  // kernel keeps its own level alone.
  [[nodiscard]] Eigen::ArrayXd Cdf(const Point& given) const;

 private:
  std::vector<Eigen::ArrayXd> given_;
  std::vector<double> bandwidths_;  // Zero for a category.
  Eigen::ArrayXd weights_;
  std::vector<Eigen::Index> bins_;
  Eigen::MatrixXd steps_;  // [edge, bin]: the CDF of a kernel at the bin's median.
};

}  // namespace condop::estimator
