// One answer of the operator: the density of feature_spec.h, refined if the rows are many.
#pragma once

#include <cstdint>
#include <span>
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
  [[nodiscard]] GridPoint Warped(const GridPoint& given) const;
  [[nodiscard]] double WarpedTarget(double x) const { return warps_[0].Cdf(x); }
  [[nodiscard]] double UnwarpedTarget(double u) const { return warps_[0].Quantile(u); }

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] std::size_t givens() const { return state_.given.size(); }

 private:
  State state_;
  std::vector<operators::Univariate> warps_;   // The target's, then the givens'.
  std::vector<std::vector<SplineTaps>> taps_;  // Of each layer, at the target's nodes.
};

// Calls visit(cell, weight) for the layer's B-splines that are not zero at these warped givens.
void ForGivenCells(const LogDensitySpline::Layer& layer, std::span<const double> v,
                   const auto& visit) {
  const bool two = v.size() == 2;
  const SplineTaps first = Spline(v[0], layer.given_cells);
  const SplineTaps second = two ? Spline(v[1], layer.given_cells) : SplineTaps{.weight = {1}};
  for (int j = 0; j < 4; ++j) {
    for (int k = 0; k < (two ? 4 : 1); ++k)
      visit(first.index[j] * (two ? layer.given_cells : 1) + second.index[k],
            first.weight[j] * second.weight[k]);
  }
}

// About how many parameters the answer spends on following the givens. A
// cell of n rows, whose conditional lies a Fisher distance d from its neighbours', counts for
// (n d^2)^(g / (2 + g)) with g givens: the rate of a smoother whose bandwidth suits that change.
[[nodiscard]] double Complexity(const LogDensitySpline& spline, const BinnedSamples& coarse);

[[nodiscard]] LogDensitySpline ApplyOperator(const Histograms& histograms, const Pretrained& model);

}  // namespace condop::estimator
