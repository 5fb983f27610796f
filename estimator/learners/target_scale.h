// The scale z on which the learners see the target: half normal scores of its ranks, and half
//
//   asinh((x - median) / s),
//
// smoothly interpolated and standardised. A rounded value is an interval of z, as is a point mass.
// One at an end of the data is a half-line, as in a Tobit model. A discrete target has the normal
// scores alone. Between two declared bounds, the scores are those of a truncated normal.
#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "estimator/conditional.h"
#include "estimator/learners/target_grid.h"
#include "estimator/options.h"

namespace condop::estimator {

// Rows beyond this z count only as lying in a tail.
inline constexpr double kRemote = 8;

// Each row's target, on the scale z.
struct TargetScores {
  Eigen::ArrayXf lower;
  Eigen::ArrayXf upper;
  Eigen::ArrayXf value;                    // One number in between, for least squares.
  std::optional<operators::Interval> box;  // Two declared bounds, with no point mass.
};

class TargetScale {
 public:
  // `samples` is canonical.
  TargetScale(const Samples& samples, const Options& options);

  [[nodiscard]] TargetScores Score(std::span<const double> targets) const;
  // With bins this wide in z among the data, but no finer than the target's rounding.
  [[nodiscard]] TargetGrid Grid(double step) const;

  [[nodiscard]] const TargetFacts& facts() const { return facts_; }

 private:
  void Tabulate(const std::vector<double>& sorted, operators::Interval beyond,
                std::vector<double> levels);
  // The upper end of the interval of z that ends at x; with `open`, short of a point mass there.
  [[nodiscard]] double Through(double x, bool open) const;
  [[nodiscard]] operators::Interval OfPointMass(std::size_t k) const;

  TargetFacts facts_;
  bool boxed_ = false;
  operators::Interval bounds_;
  operators::Interval core_;  // Of z, without remote rows.
  operators::Interval limits_ = {-kFar / 4.0, kFar / 4.0};
  double origin_ = 0;         // A value of the lattice to which the target is rounded.
  std::vector<double> x_;     // z is linear between these, and beyond them.
  std::vector<double> z_;     // For a discrete target, the ends of its values' intervals instead.
  std::vector<double> gaps_;  // The z that the first k point masses take up, for each k.
};

}  // namespace condop::estimator
