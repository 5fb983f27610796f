// Cells of the target, on which the learners' answers are pooled. Each is a point mass or a bin.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "operators/univariate.h"

namespace condop::estimator {

// Where a half-line ends, on the scale z of target_scale.h.
inline constexpr float kFar = 1e3;

struct TargetGrid {
  std::vector<double> lower;  // In x. They are equal for a point mass.
  std::vector<double> upper;
  std::vector<float> edges;  // In z, one more than the cells.

  [[nodiscard]] Eigen::Index size() const { return std::ssize(lower); }
  [[nodiscard]] Eigen::Index Locate(double x) const;
  // The x at a value of z.
  [[nodiscard]] double Target(double z) const;
  // In x: that of the first bin from there on, or else of the last.
  [[nodiscard]] double LeastWidth(double x) const;
  // In z. A half-line counts as a cell of width 1.
  [[nodiscard]] Eigen::ArrayXf Widths() const;
  [[nodiscard]] Eigen::ArrayXf Centres() const;

  [[nodiscard]] Eigen::ArrayXf Masses(const operators::Univariate& distribution) const;
  // A distribution with exactly these masses, and a continuous density.
  [[nodiscard]] operators::Univariate Distribution(const Eigen::ArrayXf& masses) const;

  void Validate() const;
};

}  // namespace condop::estimator
