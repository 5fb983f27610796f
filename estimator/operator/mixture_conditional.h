// The operator's answer for one or two givens in one frame: the mixture of tasks.h, put together.
#pragma once

#include <optional>
#include <vector>

#include "estimator/columns/categories.h"
#include "estimator/columns/partition.h"
#include "estimator/conditional.h"
#include "estimator/operator/earlier_parts.h"
#include "estimator/operator/log_density_spline.h"

namespace condop::estimator {

struct MixtureConditional {
  static constexpr int kTypicalLevels = 24;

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
  // A continuous part: one view, without a bend. In formats 1 and 2 it may be the mean of several,
  // blended with an answer on residuals.
  struct Part {
    operators::Interval bounds;
    std::vector<View> views;
    std::optional<Residual> residual;
  };

  std::vector<Axis> axes;
  std::vector<Segment> segments;
  std::optional<LogDensitySpline> labels;  // Unless there is one segment.
  std::vector<double> factors;             // Of the labels' probabilities. It may be empty.
  std::vector<Part> parts;
  TargetFacts facts;

  // A level that no row has gets the average over the rows' levels.
  [[nodiscard]] operators::Univariate At(const Point& given) const;
  // With each constant given at its one value.
  [[nodiscard]] GridPoint Held(GridPoint given) const;
  [[nodiscard]] double Factor(std::size_t label) const {
    return factors.empty() ? 1 : factors[label];
  }

  void Validate() const;
};

// Without what only the parts' warps know: the resolution and the remote rows.
[[nodiscard]] TargetFacts FactsOf(const Partition& partition);

}  // namespace condop::estimator
