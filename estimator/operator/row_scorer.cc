#include "estimator/operator/row_scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "neural/kernels/simd.h"

namespace condop::estimator {

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::Index;

SplineScorer::SplineScorer(const LogDensitySpline& spline) : spline_(&spline) {
  const std::vector<LogDensitySpline::Layer>& layers = spline.state().layers;
  const Index pieces = std::max(2 * layers.front().target_cells, layers.back().target_cells);
  for (const auto& [target_cells, given_cells, values] : layers) {
    const auto coefficients =
        Eigen::ArrayXXf::Map(values.data(), target_cells, std::ssize(values) / target_cells);
    Eigen::ArrayXXf& table =
        layers_.emplace_back(Eigen::ArrayXXf::Zero(pieces + 1, coefficients.cols()));
    for (Index i = 0; i <= pieces; ++i) {
      const SplineTaps taps =
          Spline(static_cast<double>(i) / static_cast<double>(pieces), target_cells);
      for (int k = 0; k < 4; ++k) table.row(i) += taps.weight[k] * coefficients.row(taps.index[k]);
    }
  }
}

ArrayXf SplineScorer::Density(const GridPoint& given) const {
  const GridPoint v = spline_->Warped(given);
  ArrayXf density = ArrayXf::Zero(layers_[0].rows());
  for (std::size_t l = 0; l < layers_.size(); ++l) {
    ForGivenCells(spline_->state().layers[l], std::span(v).first(spline_->givens()),
                  [&](Index cell, float weight) { density += weight * layers_[l].col(cell); });
  }
  density = (density - density.maxCoeff()).max(-59);
  kernels::BestSimd().exp(density.data(), density.size());
  density *= 1 / (density.sum() - (density[0] + density[density.size() - 1]) / 2);
  return density;
}

RowScore SplineScorer::Score(const ArrayXf& density, operators::Interval x) const {
  const Index pieces = density.size() - 1;
  const double lower = spline_->WarpedTarget(x.lower) * static_cast<double>(pieces);
  const double upper = spline_->WarpedTarget(x.upper) * static_cast<double>(pieces);
  const auto within = [&](Index i, double from, double to) {
    const double middle = std::midpoint(from, to) - static_cast<double>(i);
    return (to - from) * (density[i] + middle * (density[i + 1] - density[i]));
  };
  const Index first = std::min(static_cast<Index>(lower), pieces - 1);
  RowScore score{density.head(first).sum() + (density[first] - density[0]) / 2 +
                     within(first, static_cast<double>(first), lower),
                 1e-300};
  for (Index i = first; i < pieces && static_cast<double>(i) < upper; ++i) {
    const auto start = static_cast<double>(i);
    score.mass += within(i, std::max(lower, start), std::min(upper, start + 1));
  }
  return score;
}

RowScorer::RowScorer(const MixtureConditional& mixture) : mixture_(&mixture) {
  if (mixture.labels) labels_.emplace(*mixture.labels);
  for (const MixtureConditional::Part& part : mixture.parts)
    parts_.emplace_back(part.views[0].density);
}

ArrayXd RowScorer::Labels(const GridPoint& given) const {
  ArrayXd shares = ArrayXd::Ones(std::ssize(mixture_->segments));
  if (!labels_) return shares;
  const ArrayXf density = labels_->Density(given);
  for (Index k = 0; k < shares.size(); ++k) {
    const auto label = static_cast<double>(k);
    shares[k] = labels_->Score(density, {label - 0.5, label + 0.5}).mass * mixture_->Factor(k);
  }
  return shares / shares.sum();
}

RowScorer::Scores RowScorer::At(const GridPoint& given, double x, double radius) const {
  const std::vector<Segment>& segments = mixture_->segments;
  const int label = LabelOf(segments, x);
  const int part = segments[label].part;
  Scores scores;
  if (labels_) {
    const ArrayXd shares = Labels(given);
    scores = {{0, 0}, 0};
    for (int k = 0; k < std::ssize(segments); ++k) {
      const int other = segments[k].part;
      const bool continuous = other != Segment::kPointMass;
      if (continuous) scores.continuous += shares[k];
      if (continuous != (part != Segment::kPointMass)) continue;
      if (continuous ? other < part : k < label) scores.own.below += shares[k];
      if (continuous ? other == part : k == label) scores.own.mass += shares[k];
    }
  }
  if (part == Segment::kPointMass) return scores;
  const auto [below, mass] =
      parts_[part].Score(parts_[part].Density(given), {x - radius, x + radius});
  scores.own = {(scores.own.below + scores.own.mass * below) / scores.continuous,
                scores.own.mass * mass / scores.continuous};
  return scores;
}

}  // namespace condop::estimator
