#include "estimator/learners/pooled_conditional.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "estimator/learners/pool.h"
#include "operators/mixture.h"

namespace condop::estimator {

using Eigen::ArrayXf;
using Eigen::Index;

namespace {

using operators::Univariate;

// The distribution with these masses. A cell in which `sharp` has a peak far narrower than the cell
// keeps that shape, so that pooling on the grid loses nothing that a member had resolved.
Univariate WithPeaks(const TargetGrid& grid, ArrayXf masses, const Univariate& sharp) {
  const std::vector<double>& x = sharp.nodes();
  const ArrayXf own = grid.Masses(sharp);
  std::vector<operators::Component> components;
  for (Index c = 0; c < grid.size(); ++c) {
    if (grid.lower[c] == grid.upper[c] || std::min(masses[c], own[c]) < 1e-3F) continue;
    std::vector<double> nodes = {grid.lower[c]};
    nodes.insert(nodes.end(), std::ranges::upper_bound(x, grid.lower[c]),
                 std::ranges::lower_bound(x, grid.upper[c]));
    nodes.push_back(grid.upper[c]);
    std::vector<double> density;
    for (const double node : nodes) density.push_back(sharp.Pdf(node));
    if (std::ranges::max(density) * (grid.upper[c] - grid.lower[c]) > 3 * own[c])
      components.push_back({std::exchange(masses[c], 0), {std::move(nodes), std::move(density)}});
  }
  if (masses.sum() > 1e-20F) components.push_back({masses.sum(), grid.Distribution(masses)});
  return Mix(std::move(components));
}

}  // namespace

Point Summaries(const std::vector<float>& weights, const ArrayXf& means, float log_spread) {
  return {(ArrayXf::Map(weights.data(), means.size()) * means).sum(), log_spread};
}

Matrix Members(const std::vector<ArrayXf>& masses) {
  Matrix rows(std::ssize(masses), masses[0].size());
  for (Index j = 0; j < rows.rows(); ++j) rows.row(j) = masses[j].matrix().transpose();
  return rows;
}

Anchor AnchorOf(const TargetGrid& grid, const Point& summaries) {
  const double spread = std::exp(summaries[1]);
  const double centre = grid.Target(summaries[0]);
  const double above = grid.Target(summaries[0] + spread) - centre;
  const double below = centre - grid.Target(summaries[0] - spread);
  return {centre, std::max(std::midpoint(above, below), grid.LeastWidth(centre))};
}

PooledConditional::PooledConditional(State state)
    : state_(std::move(state)),
      widths_(state_.grid.Widths()),
      centres_(state_.grid.Centres().max(-8).min(8)),
      smoother_(state_.grid) {
  const State& s = state_;
  const Index features = std::ssize(s.encoder.Owners());
  const std::size_t members = s.forest.trees.empty() ? 2 : 3;
  s.encoder.Check(s.importance.size());
  s.additive_encoder.Check(s.importance.size());
  if (s.detail) s.detail->Check(s.importance.size());
  s.forest.Check(features, s.grid.size());
  s.additive.Check(std::ssize(s.additive_encoder.Owners()));
  Require(!s.networks.empty() && s.summaries.givens() == 2 &&
              (!s.direct || s.direct->givens() == s.importance.size()) &&
              s.location_weights.size() == members + (s.detail ? 1 : 0) &&
              s.pool_weights.size() == members + (s.direct ? 1 : 0) &&
              std::ssize(s.calibration) == s.grid.size() &&
              std::ranges::all_of(
                  s.networks, [&](const MixtureNetwork& n) { return n.features() == features; }),
          "the members of the pool do not fit together");
  const MixtureConditional& plain = s.summaries.plain;
  if (!s.tabulated || (!plain.labels && plain.parts.empty())) return;
  const LogDensitySpline& spline = plain.labels ? *plain.labels : plain.parts[0].views[0].density;
  lattice_ =
      std::make_shared<const SummaryLattice>(spline.state().given[0], spline.state().given[1]);
}

operators::Univariate PooledConditional::At(const Point& given) const {
  auto [p, anchor] = Unbalanced(given);
  return state_.balance.Apply(std::move(p), anchor);
}

void PooledConditional::ForEach(std::span<const Point> given, const AnswerVisitor& visit) const {
  if (given.empty()) return;
  const Learned learned = Learn(given);
  for (Index row = 0; row < std::ssize(given); ++row) {
    auto [p, anchor] = Pool(given[row], learned, row);
    visit(row, state_.balance.Apply(std::move(p), anchor));
  }
}

std::pair<Univariate, Anchor> PooledConditional::Unbalanced(const Point& given) const {
  return Pool(given, Learn({&given, 1}), 0);
}

PooledConditional::Learned PooledConditional::Learn(std::span<const Point> given) const {
  const State& s = state_;
  Matrix features(std::ssize(given), s.networks[0].features());
  for (Index row = 0; row < features.rows(); ++row)
    features.row(row) = s.encoder.Encode(given[row]);
  Learned learned;
  NetworkPass pass;
  for (const MixtureNetwork& network : s.networks)
    learned.outputs.push_back(pass.Forward(network, features, /*slopes=*/false));
  if (!s.forest.trees.empty()) learned.histograms = s.forest.Histograms(features, s.grid.size());
  return learned;
}

std::pair<Univariate, Anchor> PooledConditional::Pool(const Point& given, const Learned& learned,
                                                      Index row) const {
  const State& s = state_;
  const auto count = static_cast<float>(s.networks.size());
  ArrayXf means = ArrayXf::Zero(std::ssize(s.location_weights));
  float log_spread = 0;
  Matrix each(std::ssize(s.networks), s.grid.size());
  for (Index k = 0; k < each.rows(); ++k) {
    const LogisticMixture mixture(learned.outputs[k].row(row).data());
    means[0] += mixture.Mean() / count;
    log_spread += std::log(mixture.Spread()) / count;
    each.row(k) = mixture.Masses(s.grid.edges).matrix().transpose();
  }
  std::vector<ArrayXf> members(2);
  members[0] =
      Pooled(LogDensities(each, widths_), widths_, std::vector(s.networks.size(), 1 / count));

  means[1] = s.additive.At(s.additive_encoder.Encode(given));
  if (!s.forest.trees.empty()) {
    const ArrayXf histogram = learned.histograms.row(row).transpose();
    means[2] = (histogram * centres_).sum();
    members.push_back(smoother_.Mixed(histogram, s.forest.kernel_weights));
  }
  if (s.detail) means[means.size() - 1] = static_cast<float>(s.detail->At(given).mean);
  const Point summaries = Summaries(s.location_weights, means, log_spread);
  const auto exact = [&](const Point& at) { return s.grid.Masses(s.summaries.At(at)); };
  members[1] = lattice_ ? lattice_->At(summaries, exact) : exact(summaries);
  const std::optional<Univariate> direct =
      s.direct ? std::optional(s.direct->At(given)) : std::nullopt;
  if (direct) members.push_back(s.grid.Masses(*direct));
  const ArrayXf masses = Pooled(LogDensities(Members(members), widths_), widths_, s.pool_weights) *
                         ArrayXf::Map(s.calibration.data(), s.grid.size());
  return {direct ? WithPeaks(s.grid, masses, *direct) : s.grid.Distribution(masses),
          AnchorOf(s.grid, summaries)};
}

}  // namespace condop::estimator
