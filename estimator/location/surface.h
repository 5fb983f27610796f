// A generalised additive model of the givens, fitted by backfitting:
//
//   f(y) = c + sum_j s_j(y_j) + sum_j e_j(y_j) + interactions.
//
// Each number has a smoothing spline s. Each category has level effects e, and so has a number
// whose values repeat, for those that stand out. Exactly two givens also interact: two numbers
// through splines of their sum and their difference (projection pursuit), a number and a category
// through a spline within each common level, and two categories through effects of their pairs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "estimator/location/given_transform.h"
#include "estimator/location/level_effects.h"
#include "estimator/location/smoothing_spline.h"
#include "estimator/samples.h"

namespace condop::estimator {

struct Surface {
  // A term reads two givens a and b, which may be the same.
  struct Spline {
    std::int32_t a = 0;
    std::int32_t b = 0;
    double tilt = 0;              // The curve is of y_a + tilt y_b,
    std::optional<double> level;  // and applies only where y_b is this.
    Curve curve;

    [[nodiscard]] double Argument(double first, double second) const;
  };
  struct Effects {
    std::int32_t a = 0;
    std::int32_t b = 0;
    LevelEffects effects;
  };

  double constant = 0;
  std::vector<Spline> splines;
  std::vector<Effects> effects;

  // The variance is that of the level effects alone. A given may be NaN, for missing.
  [[nodiscard]] EffectPrior::Posterior At(std::span<const double> given) const;
  void Check(std::size_t givens) const;
};

// The terms for some rows. Several surfaces can share it.
class SurfaceDesign {
 public:
  // Of the first category.size() givens.
  SurfaceDesign(const Samples& samples, const std::vector<bool>& category);

 private:
  friend class SurfaceFit;

  Eigen::Index rows_;
  double effective_rows_;
  Surface blank_;
  std::vector<TransformedSmoother> splines_;
  std::vector<std::vector<Eigen::Index>> spline_rows_;  // Empty for all.
  std::vector<LevelSmoother> effects_;
};

class SurfaceFit {
 public:
  // The design outlives the fit.
  explicit SurfaceFit(const SurfaceDesign& design);

  // One cycle of backfitting, from where the last left off. The weights may have any scale.
  void Update(const Eigen::ArrayXd& values, const Eigen::ArrayXd& weights);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  // Of the whole surface. Its variance is never empty.
  [[nodiscard]] const TermFit& rows() const { return whole_; }
  [[nodiscard]] Eigen::ArrayXd LeftOut() const { return whole_.fitted - whole_.own; }

 private:
  const SurfaceDesign* design_;
  Surface surface_;
  std::vector<Eigen::ArrayXd> fitted_;  // Of each spline, and then of each set of effects.
  TermFit whole_;
};

}  // namespace condop::estimator
