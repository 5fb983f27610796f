// One answer of the operator: the density of feature_spec.h, refined if the rows are many.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/features/histograms.h"
#include "estimator/features/spline.h"
#include "estimator/pretrained.h"

namespace condop::estimator {

class LogDensitySpline {
 public:
  // The reference density of a warp, not yet normalised.
  struct Reference {
    std::vector<double> nodes;
    std::vector<double> density;
  };
  // A term of the log density: a tensor product of cubic B-splines.
  struct Layer {
    std::int32_t target_cells = 0;
    std::int32_t given_cells = 0;
    std::vector<float> coefficients;  // The target's index runs fastest.
  };
  struct State {
    Reference target;
    std::vector<Reference> given;
    std::vector<Layer> layers;
  };

  LogDensitySpline() = default;
  // Refuses a state whose sizes do not agree.
  explicit LogDensitySpline(State state);

  [[nodiscard]] operators::Univariate At(const GridPoint& given) const;

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] std::size_t givens() const { return state_.given.size(); }

 private:
  State state_;
  std::vector<operators::Univariate> warps_;   // The target's, then the givens'.
  std::vector<std::vector<SplineTaps>> taps_;  // Of each layer, at the target's nodes.
};

[[nodiscard]] LogDensitySpline ApplyOperator(const Histograms& histograms, const Pretrained& model);

}  // namespace condop::estimator
