// Where rows fall in their conditionals, at a small part of the cost of whole distributions.
#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "estimator/operator/mixture_conditional.h"

namespace condop::estimator {

// The probabilities below a row's outcome, and of it. A right model makes below + U mass uniform.
struct RowScore {
  double below = 0;
  double mass = 1;
};

// One answer of the operator, on an even grid of its warped target.
class SplineScorer {
 public:
  // The spline outlives it.
  explicit SplineScorer(const LogDensitySpline& spline);

  // At the grid's nodes, and normalised.
  [[nodiscard]] Eigen::ArrayXf Density(const GridPoint& given) const;
  [[nodiscard]] RowScore Score(const Eigen::ArrayXf& density, operators::Interval x) const;

 private:
  const LogDensitySpline* spline_;
  std::vector<Eigen::ArrayXXf> layers_;  // [node, given cell].
};

// Of a fresh fit, whose parts have one view each.
class RowScorer {
 public:
  struct Scores {
    RowScore own;           // Among the point masses or, for any other value, among the parts.
    double continuous = 1;  // The probability of the parts.
  };

  // The mixture outlives it.
  explicit RowScorer(const MixtureConditional& mixture);

  // Of the values within `radius` of x. Any levels are encoded.
  [[nodiscard]] Scores At(const GridPoint& given, double x, double radius) const;

 private:
  // P(k | y) for each segment.
  [[nodiscard]] Eigen::ArrayXd Labels(const GridPoint& given) const;

  const MixtureConditional* mixture_;
  std::optional<SplineScorer> labels_;
  std::vector<SplineScorer> parts_;
};

}  // namespace condop::estimator
