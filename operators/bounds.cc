#include "operators/bounds.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "densities/holder.h"
#include "densities/norms.h"
#include "operators/condition.h"
#include "operators/truncation.h"

namespace condop::operators {
namespace {

using densities::Box;
using densities::Field;
using densities::SupNorm;
using Eigen::ArrayXd;
using Eigen::Index;

// An overflowing constant times a distance of zero is still zero.
double Times(double constant, double distance) { return distance == 0 ? 0 : constant * distance; }

void KeepTighter(Bound& tightest, const Bound& bound) {
  const double ratio = bound.Ratio();
  if (ratio > tightest.Ratio() || (ratio == tightest.Ratio() && bound.lhs > tightest.lhs))
    tightest = bound;
}

struct Pair {
  Pair(const Field& p, const Field& q)
      : eta(SupNorm(p - q)),
        delta(std::min(Delta(p), Delta(q))),
        volume(p.domain.target.Volume()),
        k_p(KernelCondition(p)),
        k_q(KernelCondition(q)),
        peak(std::max(SupNorm(k_p), SupNorm(k_q))) {}

  // Kernels are not negative, so they cannot differ by more than the higher peak.
  [[nodiscard]] Bound Sup(double lhs, double rhs) const { return {lhs, rhs, Rounding(peak), peak}; }

  [[nodiscard]] Bound Lipschitz(double sup, double floor) const {
    return Sup(SupNorm(k_p - k_q), Times(LipschitzConstant(volume, sup, floor), eta));
  }

  // rhs(j, k) bounds the distance from column j of k_p to column k of k_q.
  template <class Rhs>
  [[nodiscard]] Bound InContext(const Rhs& rhs) const {
    const Index nodes = k_p.values.cols();
    Bound tightest = Sup(0, 0);
    for (Index apart = 0; apart < nodes;
         apart = nodes <= kAllPairs ? apart + 1 : std::max<Index>(1, 2 * apart)) {
      for (Index a = 0; a + apart < nodes; ++a) {
        for (const auto& [j, k] : {std::pair{a, a + apart}, {a + apart, a}}) {
          KeepTighter(tightest,
                      Sup((k_p.values.col(j) - k_q.values.col(k)).abs().maxCoeff(), rhs(j, k)));
        }
      }
    }
    return tightest;
  }

  [[nodiscard]] Bound Holder(double alpha, double radius, double factor) const {
    const double constant = factor * LipschitzConstant(volume, radius, delta);
    const Eigen::MatrixXd y = k_p.domain.given.Points();
    return InContext([&](Index j, Index k) {
      return Times(constant, std::pow(std::max(eta, (y.col(j) - y.col(k)).norm()), alpha));
    });
  }

  double eta;
  double delta;
  double volume;
  Field k_p;
  Field k_q;
  double peak;
};

Pair OnBox(const Field& p, const Field& q, const Box& box) {
  return {RestrictGiven(p, box), RestrictGiven(q, box)};
}

}  // namespace

double Bound::Ratio() const {
  if (std::isnan(lhs) || std::isnan(rhs)) return std::numeric_limits<double>::infinity();
  return lhs <= rounding ? 0 : (lhs - rounding) / std::max(rhs, 0.0);
}

double LipschitzConstant(double volume, double sup, double delta) {
  Require(delta > 0, "delta must be positive, not {}", delta);
  return (1 + volume * sup / delta) / delta;
}

Bound KernelBound(const Field& p, const Field& q) {
  const Pair pair(p, q);
  return pair.Lipschitz(std::min(SupNorm(p), SupNorm(q)), pair.delta);
}

Bound SharpKernelBound(const Field& p, const Field& q) {
  const Pair pair(p, q);
  const ArrayXd m_p = GivenMarginal(p);
  const ArrayXd m_q = GivenMarginal(q);
  const ArrayXd rest = pair.volume - 2 * p.domain.target.weights();
  Bound tightest = pair.Sup(0, 0);
  for (Index j = 0; j < m_p.size(); ++j) {
    const double eta = (p.values.col(j) - q.values.col(j)).abs().maxCoeff();
    for (Index i = 0; i < rest.size(); ++i) {
      const double a = pair.k_p.values(i, j);
      const double b = pair.k_q.values(i, j);
      const double constant = std::min((1 + rest[i] * a) / m_q[j], (1 + rest[i] * b) / m_p[j]);
      KeepTighter(tightest, pair.Sup(std::abs(a - b), Times(constant, eta)));
    }
  }
  return tightest;
}

Bound BallBound(const Field& p, const Field& q) {
  const Pair pair(p, q);
  return pair.Lipschitz(std::max(SupNorm(p), SupNorm(q)), pair.delta);
}

Bound L1Bound(const Field& p, const Field& q, const Box& box) {
  const Pair pair = OnBox(p, q, box);
  const double most = 2 * pair.k_p.domain.given.Volume();
  return {L1Norm(pair.k_p - pair.k_q), Times(2 / pair.delta, L1Norm(p - q)), Rounding(most), most};
}

Bound SharpL1Bound(const Field& p, const Field& q, const Box& box) {
  const Field a = RestrictGiven(p, box);
  const Field b = RestrictGiven(q, box);
  const Pair pair(a, b);
  const ArrayXd m_p = GivenMarginal(a);
  const ArrayXd m_q = GivenMarginal(b);
  const ArrayXd lhs =
      densities::GivenMarginal({a.domain, (pair.k_p.values - pair.k_q.values).abs()});
  const ArrayXd distance = densities::GivenMarginal({a.domain, (a.values - b.values).abs()});
  const ArrayXd rhs = (distance + (m_p - m_q).abs()) / m_p.max(m_q);
  Bound tightest{.trivial = 2};
  for (Index j = 0; j < lhs.size(); ++j) KeepTighter(tightest, {lhs[j], rhs[j], Rounding(2), 2});
  return tightest;
}

Bound MarginalBound(const Field& p, const Field& q) {
  const double rhs = p.domain.target.Volume() * SupNorm(p - q);
  const ArrayXd m_p = GivenMarginal(p);
  const ArrayXd m_q = GivenMarginal(q);
  const double peak = m_p.max(m_q).maxCoeff();
  return {(m_p - m_q).abs().maxCoeff(), rhs, Rounding(peak), peak};
}

double ExtensionRadius(const Field& p) { return Delta(p) / (2 * p.domain.target.Volume()); }

Bound FloorBound(const Field& p, const Field& q) {
  const double delta = Delta(p);
  return {std::max(delta - Delta(q), 0.0), delta / 2, Rounding(delta), delta};
}

Bound ExtensionBound(const Field& p, const Field& q) {
  return Pair(p, q).Lipschitz(SupNorm(p), Delta(p) / 2);
}

Bound InContextBound(const Field& p, const Field& q) {
  return InContextBound(p, q, std::min(Delta(p), Delta(q)));
}

Bound InContextBound(const Field& p, const Field& q, double delta) {
  const Pair pair(p, q);
  const double constant = LipschitzConstant(pair.volume, SupNorm(p), delta);
  return pair.InContext([&](Index j, Index k) {
    return Times(constant, pair.eta + (p.values.col(j) - p.values.col(k)).abs().maxCoeff());
  });
}

Bound HolderBound(const Field& p, const Field& q, double alpha) {
  return HolderBound(p, q, alpha, std::max(HolderNorm(p, alpha), HolderNorm(q, alpha)));
}

Bound SharpHolderBound(const Field& p, const Field& q, double alpha) {
  const double radius = std::max(HolderNorm(p, alpha), HolderNorm(q, alpha));
  return Pair(p, q).Holder(alpha, radius, 1 + radius);
}

Bound GivenHolderBound(const Field& p, const Field& q, double alpha) {
  return HolderBound(p, q, alpha,
                     std::max({SupNorm(p), SupNorm(q), HolderSeminormInGiven(p, alpha),
                               HolderSeminormInGiven(q, alpha)}));
}

Bound HolderBound(const Field& p, const Field& q, double alpha, double radius) {
  return Pair(p, q).Holder(alpha, radius, 1 + 2 * radius);
}

}  // namespace condop::operators
