// The operator's whole answer for one or two givens: the mixture of tasks.h, put together.
#pragma once

#include <optional>
#include <vector>

#include "estimator/conditional.h"
#include "estimator/operator/tasks.h"

namespace condop::estimator {

struct MixtureConditional final : Conditional {
  struct Axis {
    std::optional<Categories> categories;
    std::vector<double> typical;  // Evenly spaced quantiles, for a level that no row has.
    bool constant = false;
  };
  struct View {
    Bend bend;
    LogDensitySpline density;
  };
  struct Residual {
    LocationSpline location;
    LogDensitySpline density;
    double share = 0;
  };
  // A continuous part: the mean of its views, perhaps blended with the answer on its residuals.
  struct Part {
    operators::Interval bounds;
    std::vector<View> views;
    std::optional<Residual> residual;
  };

  std::vector<Axis> axes;
  std::vector<Segment> segments;
  std::optional<LogDensitySpline> labels;  // Unless there is one segment.
  std::vector<Part> parts;
  TargetFacts facts;

  // A level that no row has gets the average over the rows' levels.
  [[nodiscard]] operators::Univariate At(const Point& given) const override;
  [[nodiscard]] const TargetFacts& target_facts() const override { return facts; }

  void Validate() const;
};

// `samples` is canonical, finite and within the bounds.
[[nodiscard]] MixtureConditional FitMixture(Samples samples, const Options& options);

}  // namespace condop::estimator
