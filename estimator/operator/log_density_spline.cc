#include "estimator/operator/log_density_spline.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "estimator/operator/hard_edges.h"
#include "estimator/operator/refinement.h"
#include "neural/kernels/simd.h"

namespace condop::estimator {
namespace {

using Eigen::Index;
using Layer = LogDensitySpline::Layer;

double Middle(Index cell, Index cells) {
  return (static_cast<double>(cell) + 0.5) / static_cast<double>(cells);
}

Layer ToLayer(const Eigen::ArrayXXf& coefficients, int given_cells) {
  return {static_cast<int>(coefficients.rows()),
          given_cells,
          {coefficients.data(), coefficients.data() + coefficients.size()}};
}

// Adds the layer's values at one point of the warped givens, and at `taps` along the target.
void Add(const Layer& layer, std::span<const double> v, std::span<const SplineTaps> taps,
         Eigen::Ref<Eigen::ArrayXf> sum) {
  Eigen::ArrayXf column = Eigen::ArrayXf::Zero(layer.target_cells);
  ForGivenCells(layer, v, [&](Index cell, float weight) {
    column +=
        weight * Eigen::ArrayXf::Map(&layer.coefficients[cell * column.size()], column.size());
  });
  const float* const values = column.data();
  for (float* out = sum.data(); const auto& [index, weight] : taps.first(sum.size())) {
    // Only at the ends do taps repeat a cell.
    const Eigen::Array4f own = index[3] == index[0] + 3
                                   ? Eigen::Array4f(Eigen::Array4f::Map(values + index[0]))
                                   : Eigen::Array4f(values[index[0]], values[index[1]],
                                                    values[index[2]], values[index[3]]);
    *out++ += (own * Eigen::Array4f::Map(weight.data())).sum();
  }
}

Layer Refinement(const BinnedSamples& fine, int factor, double share, const Layer& base) {
  const int cells = factor * base.given_cells;
  const Index second = fine.second_cells();
  Eigen::ArrayXXf log_density = Eigen::ArrayXXf::Zero(fine.counts.rows(), fine.counts.cols());
  std::vector<SplineTaps> taps;
  for (Index i = 0; i < log_density.rows(); ++i)
    taps.push_back(Spline(Middle(i, log_density.rows()), base.target_cells));
  for (Index j = 0; j < log_density.cols(); ++j) {
    const GridPoint v = {Middle(j / second, cells), Middle(j % second, second)};
    Add(base, std::span(v).first(fine.given.size()), taps, log_density.col(j));
  }
  // Far finer than the noise of any cell's count, and it lets a saved fit compress.
  constexpr float kSteps = 512;
  return ToLayer(
      (Refine(fine, log_density, factor) * (static_cast<float>(share) * kSteps)).rint() / kSteps +
          0.0F,
      cells);
}

LogDensitySpline::Reference ReferenceOf(const Warp& warp) {
  return {warp.reference.nodes(), warp.reference.density()};
}

}  // namespace

LogDensitySpline::LogDensitySpline(State state) : state_(std::move(state)) {
  warps_.emplace_back(state_.target.nodes, state_.target.density);
  for (const auto& [nodes, density] : state_.given) warps_.emplace_back(nodes, density);
  Require(!warps_[0].nodes().empty() && givens() >= 1 && givens() <= kMaxGridGivens &&
              state_.layers.size() <= 3,
          "a spline's axes are wrong");
  for (const auto& [target_cells, given_cells, coefficients] : state_.layers) {
    Require(target_cells > 0 && given_cells > 0 &&
                target_cells * std::pow(given_cells, givens()) ==
                    static_cast<double>(coefficients.size()) &&
                std::ranges::all_of(coefficients, [](float c) { return std::abs(c) < 1e30; }),
            "a spline's coefficients are wrong");
    std::vector<SplineTaps>& taps = taps_.emplace_back();
    for (const double u : warps_[0].cumulative()) taps.push_back(Spline(u, target_cells));
  }
}

GridPoint LogDensitySpline::Warped(const GridPoint& given) const {
  GridPoint v{};
  for (std::size_t a = 0; a < givens(); ++a) v[a] = warps_[1 + a].Cdf(given[a]);
  return v;
}

operators::Univariate LogDensitySpline::At(const GridPoint& given) const {
  const GridPoint v = Warped(given);
  const operators::Univariate& target = warps_[0];
  Eigen::ArrayXf ratio = Eigen::ArrayXf::Zero(std::ssize(target.nodes()));
  for (std::size_t k = 0; k < taps_.size(); ++k)
    Add(state_.layers[k], std::span(v).first(givens()), taps_[k], ratio);
  // The exponential's floor keeps every node's density positive.
  ratio -= ratio.maxCoeff();
  kernels::BestSimd().exp(ratio.data(), ratio.size());
  std::vector<double> density = target.density();
  for (const float* factor = ratio.data(); double& value : density) value *= *factor++;
  return {target.nodes(), std::move(density)};
}

double Complexity(const LogDensitySpline& spline, const BinnedSamples& coarse) {
  const Layer& layer = spline.state().layers[0];
  Eigen::ArrayXXf roots =
      Eigen::ArrayXXf::Map(layer.coefficients.data(), layer.target_cells, coarse.counts.cols());
  roots = ((roots.rowwise() - roots.colwise().maxCoeff().eval()).max(-40) / 2).exp();
  roots.matrix().colwise().normalize();
  const Index second = coarse.second_cells();
  const auto givens = static_cast<double>(spline.givens());
  double sum = 0;
  for (Index j = 0; j < roots.cols(); ++j) {
    double squares = 0;
    for (const Index other :
         {j - second, j + second, j % second > 0 ? j - 1 : -1, (j + 1) % second > 0 ? j + 1 : -1}) {
      if (other >= 0 && other < roots.cols())
        squares += 2 * (roots.col(j) - roots.col(other)).square().sum();
    }
    sum += std::pow(coarse.counts.col(j).sum() * squares, givens / (2 + givens));
  }
  return sum;
}

LogDensitySpline ApplyOperator(const Histograms& histograms, const Pretrained& model) {
  LogDensitySpline::State state{ReferenceOf(histograms.fine.target)};
  for (const Warp& warp : histograms.fine.given) state.given.push_back(ReferenceOf(warp));
  Eigen::ArrayXXf coefficients = model.Coefficients(histograms.coarse);
  // An earlier recipe's model answers as it did when it was stored.
  if (model.feature_spec().version >= 3)
    coefficients = WithHardEdges(std::move(coefficients), histograms.coarse);
  state.layers.push_back(ToLayer(coefficients, model.feature_spec().given_cells));
  // Each finer grid takes over from the last gradually, so that no one row changes the answer much.
  const auto& [fineness, factor, fine, coarse] = histograms;
  const double share = 2 * fineness / factor - 1;
  if (factor == 4 && share < 1)
    state.layers.push_back(
        Refinement(fine.Pooled(2, fine.counts.sum()), 2, 1 - share, state.layers[0]));
  if (factor > 1) state.layers.push_back(Refinement(fine, factor, share, state.layers[0]));
  return LogDensitySpline(std::move(state));
}

}  // namespace condop::estimator
