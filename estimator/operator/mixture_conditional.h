// The whole conditional: the mixture of partition.h, with each factor from the operator.
// conditional_density.h is its checked front.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "estimator/columns/categories.h"
#include "estimator/columns/partition.h"
#include "estimator/operator/augmented_ensemble.h"
#include "estimator/operator/location_spline.h"
#include "estimator/operator/log_density_spline.h"

namespace condop::estimator {

struct Options {
  TargetType target_type = TargetType::kAuto;
  operators::Interval bounds = kWholeLine;  // The target's support.
  // Whether a given's values only name levels. Any distinct numbers will do.
  std::array<bool, kMaxGivens> category = {};
  std::optional<Pretrained> model;  // By default, the shipped one for that many givens.
};

// How the target was read.
struct TargetFacts {
  std::vector<double> point_masses;
  bool discrete = false;         // There is nothing but point masses.
  double resolution = 0;         // Each other value stands for an interval this wide.
  std::int64_t remote_rows = 0;  // Too far out to place: they count only as lying in a tail.

  [[nodiscard]] std::string_view Type() const {
    return discrete ? "discrete" : point_masses.empty() ? "continuous" : "mixed";
  }
};

class MixtureConditional {
 public:
  // `samples` is canonical, finite and within the bounds.
  MixtureConditional(Samples samples, const Options& options);

  // A level that no row has gets the average over the rows' levels.
  [[nodiscard]] operators::Univariate At(Point given) const;

  [[nodiscard]] const TargetFacts& target_facts() const { return facts_; }

 private:
  // A continuous part: the operator's answer on the target, on its residuals, or a blend.
  struct Part {
    operators::Interval bounds;
    AugmentedEnsemble plain;
    std::optional<LocationSpline> ridge;
    std::optional<LogDensitySpline> residual;
    double residual_share = 0;

    [[nodiscard]] operators::Univariate At(const Point& given) const;
  };
  struct Axis {
    std::optional<Categories> categories;
    std::vector<double> typical;  // Evenly spaced quantiles, for a level that no row has.
    bool constant = false;
  };

  void AddPart(const Samples& samples, std::vector<Warp> given, operators::Interval bounds,
               const Pretrained& model);
  [[nodiscard]] operators::Univariate From(std::size_t axis, Point given) const;
  [[nodiscard]] operators::Univariate AtPlaces(const Point& given) const;

  std::vector<Axis> axes_;
  std::vector<Segment> segments_;
  std::optional<LogDensitySpline> labels_;  // Unless there is one segment.
  std::vector<Part> parts_;
  bool refine_ = false;
  TargetFacts facts_;
};

}  // namespace condop::estimator
