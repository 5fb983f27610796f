// Proper scores of a forecast with CDF F, on bins of the target:
//
//   log score   -log P(the row's bin), on at most 32 bins of about equal counts;
//   CRPS        integral (F(t) - 1[x <= t])^2 dt, with the target rounded to at most 128 such bins.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "estimator/evaluation/findings.h"

namespace condop::estimator {

// Bins of about equal counts. No value lies on an edge, so a narrow spike earns nothing.
struct TargetBins {
  TargetBins(std::span<const double> sorted, int most);

  [[nodiscard]] Eigen::Index Locate(double value) const;

  std::vector<double> edges;    // Between the bins; the outer two are unbounded.
  std::vector<double> medians;  // Of each bin's values.
};

class Scorer {
 public:
  explicit Scorer(std::span<const double> sorted);

  [[nodiscard]] const TargetBins& bins() const { return bins_; }
  // `cdf` is at the bins' edges.
  [[nodiscard]] Scores Score(const Eigen::ArrayXd& cdf, double x) const;
  [[nodiscard]] Scores Score(const operators::Univariate& forecast, double x) const;

 private:
  TargetBins bins_;
  std::vector<Eigen::Index> coarse_;  // The edges that the log score uses.
};

}  // namespace condop::estimator
