#include "estimator/operator/log_density_spline.h"

#include "estimator/operator/refinement.h"

namespace condop::estimator {
namespace {

using Eigen::Index;

double Middle(Index cell, Index cells) {
  return (static_cast<double>(cell) + 0.5) / static_cast<double>(cells);
}

}  // namespace

Histograms::Histograms(std::span<const double> target, const Reading& reading,
                       const Samples& samples, std::vector<Warp> given, const FeatureSpec& spec,
                       bool refine)
    : factor(refine ? RefinementFactor(samples.EffectiveRows(), spec.givens) : 1),
      fine(Bin(target, samples,
               {FitWarp(samples.Representatives(target), reading,
                        std::max(256, factor * spec.target_cells * 5 / 4)),
                std::move(given)},
               Index{factor} * spec.target_cells, Index{factor} * spec.given_cells)),
      coarse(fine.Pooled(factor, samples.EffectiveRows())) {}

std::vector<Warp> GivenWarps(const Samples& samples, std::span<const int> levels) {
  std::vector<Warp> warps;
  for (std::size_t a = 0; a < samples.given.size(); ++a) {
    warps.push_back(FitWarp(samples.Representatives(samples.given[a]), {.labels = levels[a]}));
  }
  return warps;
}

void LogDensitySpline::Layer::Add(std::span<const double> v, Eigen::Ref<Eigen::ArrayXf> sum) const {
  const bool two = v.size() == 2;
  const SplineTaps first = Spline(v[0], given_cells);
  const SplineTaps second = two ? Spline(v[1], given_cells) : SplineTaps{.weight = {1}};
  Eigen::ArrayXf column = Eigen::ArrayXf::Zero(coefficients.rows());
  for (int j = 0; j < 4; ++j) {
    for (int k = 0; k < (two ? 4 : 1); ++k) {
      column += first.weight[j] * second.weight[k] *
                coefficients.col(first.index[j] * (two ? given_cells : 1) + second.index[k]);
    }
  }
  for (Index i = 0; i < sum.size(); ++i) {
    float value = 0;
    for (int k = 0; k < 4; ++k) value += taps[i].weight[k] * column[taps[i].index[k]];
    sum[i] += value;
  }
}

LogDensitySpline::LogDensitySpline(const Histograms& histograms, const Pretrained& model)
    : target_(histograms.fine.target.reference) {
  const FeatureSpec& spec = model.feature_spec();
  for (const Warp& warp : histograms.fine.given) given_.push_back(warp.reference);
  layers_.push_back({model.Coefficients(histograms.coarse), spec.given_cells, {}});

  if (histograms.factor > 1) {
    const int cells = histograms.factor * spec.given_cells;
    const Index second = histograms.fine.second_cells();
    Eigen::ArrayXXf log_density =
        Eigen::ArrayXXf::Zero(histograms.fine.counts.rows(), histograms.fine.counts.cols());
    for (Index i = 0; i < log_density.rows(); ++i) {
      layers_[0].taps.push_back(Spline(Middle(i, log_density.rows()), spec.target_cells));
    }
    for (Index j = 0; j < log_density.cols(); ++j) {
      const Point v = {Middle(j / second, cells), Middle(j % second, second)};
      layers_[0].Add(std::span(v).first(given_.size()), log_density.col(j));
    }
    layers_.push_back({Refine(histograms.fine, log_density, histograms.factor), cells, {}});
  }
  for (Layer& layer : layers_) {
    layer.taps.clear();
    for (const double u : target_.cumulative())
      layer.taps.push_back(Spline(u, static_cast<int>(layer.coefficients.rows())));
  }
}

operators::Univariate LogDensitySpline::At(const Point& given) const {
  Point v{};
  for (std::size_t a = 0; a < given_.size(); ++a) v[a] = given_[a].Cdf(given[a]);
  Eigen::ArrayXf ratio = Eigen::ArrayXf::Zero(std::ssize(target_.nodes()));
  for (const Layer& layer : layers_) layer.Add(std::span(v).first(given_.size()), ratio);
  // The floor keeps every node's density positive.
  ratio = (ratio - ratio.maxCoeff()).max(-80).exp();
  std::vector<double> density = target_.density();
  Eigen::ArrayXd::Map(density.data(), ratio.size()) *= ratio.cast<double>();
  return {target_.nodes(), std::move(density)};
}

}  // namespace condop::estimator
