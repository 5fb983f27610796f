#include "estimator/learners/pooled_conditional.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "estimator/learners/pool.h"

namespace condop::estimator {

using Eigen::ArrayXf;
using Eigen::Index;

Point Summaries(const std::vector<float>& weights, const ArrayXf& means, float log_spread) {
  return {(ArrayXf::Map(weights.data(), means.size()) * means).sum(), log_spread};
}

Matrix Members(const ArrayXf& networks, const ArrayXf& from_operator,
               const std::optional<ArrayXf>& forest) {
  Matrix masses(forest ? 3 : 2, networks.size());
  masses.row(0) = networks.matrix().transpose();
  masses.row(1) = from_operator.matrix().transpose();
  if (forest) masses.row(2) = forest->matrix().transpose();
  return masses;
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
  s.forest.Check(features, s.grid.size());
  s.additive.Check(std::ssize(s.additive_encoder.Owners()));
  Require(!s.networks.empty() && s.summaries.axes.size() == 2 &&
              s.location_weights.size() == members && s.pool_weights.size() == members &&
              std::ssize(s.calibration) == s.grid.size() &&
              std::ranges::all_of(
                  s.networks, [&](const MixtureNetwork& n) { return n.features() == features; }),
          "the members of the pool do not fit together");
}

operators::Univariate PooledConditional::At(const Point& given) const {
  const State& s = state_;
  const Matrix features = s.encoder.Encode(given);
  const auto count = static_cast<float>(s.networks.size());
  ArrayXf means = ArrayXf::Zero(std::ssize(s.location_weights));
  float log_spread = 0;
  Matrix each(std::ssize(s.networks), s.grid.size());
  NetworkPass pass;
  for (Index k = 0; k < each.rows(); ++k) {
    const LogisticMixture mixture(pass.Forward(s.networks[k], features, /*slopes=*/false).data());
    means[0] += mixture.Mean() / count;
    log_spread += std::log(mixture.Spread()) / count;
    each.row(k) = mixture.Masses(s.grid.edges).matrix().transpose();
  }
  const ArrayXf networks = Pooled(LogDensities(std::move(each), widths_), widths_,
                                  std::vector(s.networks.size(), 1 / count));

  means[1] = s.additive.At(s.additive_encoder.Encode(given));
  std::optional<ArrayXf> forest;
  if (!s.forest.trees.empty()) {
    const ArrayXf histogram = s.forest.Histogram(features.data(), s.grid.size());
    means[2] = (histogram * centres_).sum();
    forest = smoother_.Mixed(histogram, s.forest.kernel_weights);
  }
  const ArrayXf from_operator =
      s.grid.Masses(s.summaries.At(Summaries(s.location_weights, means, log_spread)));
  return s.grid.Distribution(Pooled(LogDensities(Members(networks, from_operator, forest), widths_),
                                    widths_, s.pool_weights) *
                             ArrayXf::Map(s.calibration.data(), s.grid.size()));
}

}  // namespace condop::estimator
