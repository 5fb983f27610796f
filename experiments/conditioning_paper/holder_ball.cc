#include "experiments/conditioning_paper/holder_ball.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "densities/holder.h"
#include "densities/marginals.h"
#include "experiments/harness/fields.h"
#include "experiments/harness/presets.h"

namespace condop::experiments {

using Eigen::Index;
using Eigen::MatrixXd;

MatrixXd HolderBall::Coefficients(Random& random) const {
  const double power = random.Uniform(0.75, 1.5);
  MatrixXd c(frequencies, frequencies);
  for (int l = 0; l < frequencies; ++l) {
    for (int k = 0; k < frequencies; ++k)
      c(k, l) = k + l == 0 ? 0 : random.Normal() * std::pow(1 + k * k + l * l, -power);
  }
  return c;
}

densities::Field HolderBall::Member(const MatrixXd& coefficients, double share) const {
  const densities::Domain domain = Square(0, 1, nodes);
  const Eigen::ArrayXd& x = domain.target.axes().front().nodes;
  const MatrixXd waves = MatrixXd::NullaryExpr(nodes, frequencies, [&](Index i, Index k) {
    return std::cos(std::numbers::pi * static_cast<double>(k) * x[i]);
  });
  const densities::Field g{domain, waves * coefficients * waves.transpose()};
  // Each constraint is linear in t: p >= 0, the marginal's floor, the sup norm and the seminorm.
  const double strain =
      std::max({-g.values.minCoeff(), -Delta(g) / (1 - delta), g.values.maxCoeff() / (radius - 1),
                HolderSeminorm(g, alpha) / radius});
  return {domain, (1 + g.values * (share / strain)).max(0)};
}

densities::Field HolderBall::Draw(Random& random) const {
  const double share = std::pow(random.Uniform(), 0.25);
  return Member(Coefficients(random), share);
}

HolderBall ReadHolderBall(const io::Json& json) {
  return WithContext("data", [&] {
    const auto ball = ReadOptions<HolderBall>(json);
    Require(
        ball.alpha > 0 && ball.alpha <= 1 && ball.radius > 1 && ball.delta > 0 && ball.delta < 1,
        "alpha must be in (0, 1], radius above 1, and delta in (0, 1)");
    RequireWithin("nodes", ball.nodes, 2, 1024);
    RequireWithin("frequencies", ball.frequencies, 2, ball.nodes);
    return ball;
  });
}

}  // namespace condop::experiments
