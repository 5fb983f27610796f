#include <Eigen/Eigenvalues>
#include <cmath>
#include <numbers>

#include "densities/normals.h"
#include "densities/wasserstein.h"
#include "operators/graph_measure.h"
#include "verification/graph_paper/graph_statements.h"

namespace condop::verification {
namespace {

using densities::Measure;
using densities::Normals;
using densities::PointMap;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using operators::Bound;
using operators::GraphMeasure;

// The solver's rounding, for distances near 1.
constexpr double kRounding = 1e-9;

Measure RandomMeasure(int dimension, Random& random) {
  const int count = random.Integer(1, 12);
  const MatrixXd points = MatrixXd::NullaryExpr(dimension, count, [&] { return random.Uniform(); });
  return {points, Eigen::ArrayXd::NullaryExpr(count, [&] { return random.LogUniform(0.01, 1); })};
}

// A z + c + e sin(W z), whose Lipschitz constant is at most |A| + e |W|.
struct Wave {
  Wave(int in, int out, Random& random)
      : a(Normals(out, in, random)),
        c(Normals(out, 1, random)),
        w(5 * Normals(out, in, random)),
        e(random.LogUniform(0.001, 1)) {}

  VectorXd operator()(const VectorXd& z) const {
    return a * z + c + e * (w * z).array().sin().matrix();
  }
  [[nodiscard]] double Lipschitz() const { return a.operatorNorm() + e * w.operatorNorm(); }

  MatrixXd a;
  VectorXd c;
  MatrixXd w;
  double e;
};

Eigen::ArrayXd Gaps(const Measure& mu, const PointMap& f, const PointMap& g) {
  return (densities::MapPoints(mu.points(), f) - densities::MapPoints(mu.points(), g))
      .colwise()
      .norm();
}

Measure Midpoints(int count, double power = 1) {
  return Measure(MatrixXd(densities::Axis::Midpoint(0, 1, count).nodes.pow(power).transpose()));
}

// Eight nodes to a cell stand for the whole graph. Their mean distance from its centre is a quarter
// of it, as in the limit, so the bound and its case of equality carry over exactly.
Bound Empirical(const Wave& h, int count, double power) {
  return {Wasserstein(GraphMeasure(Midpoints(count, power), h).Joint(),
                      GraphMeasure(Midpoints(8 * count), h).Joint()),
          std::hypot(1, h.Lipschitz()) / (4 * count), kRounding};
}

Claim EmpiricalGraphs() {
  const auto affine = [](Random& random) {
    Wave h(1, 1, random);
    h.e = 0;
    return h;
  };
  return {"Empirical graphs",
          "W1(gamma_N, gamma) <= sqrt(1 + C^2) / (4 N), on midpoints",
          [](Random& random) {
            const Wave h(1, random.Integer(1, 2), random);
            return Empirical(h, random.Integer(1, 8), 1);
          },
          [=](Random& random) { return Empirical(affine(random), 5, 1); },
          {{"squared midpoints", [=](Random& random) { return Empirical(affine(random), 8, 2); }}}};
}

Bound Moved(const Measure& mu_n, const Measure& mu, const PointMap& f_n, const PointMap& f,
            double lipschitz) {
  return {Wasserstein(PushForward(mu_n, f_n), PushForward(mu, f)),
          lipschitz * Wasserstein(mu_n, mu) + Gaps(mu, f_n, f).maxCoeff(), kRounding};
}

Claim Lemma13() {
  const auto doubled = [](double lipschitz) {
    return [=](Random& random) {
      const PointMap f = [](const VectorXd& z) -> VectorXd { return 2 * z; };
      const Measure mu = RandomMeasure(2, random);
      return Moved(RandomMeasure(2, random), mu, f, f, lipschitz);
    };
  };
  const auto step = [](Random&) {
    const PointMap f = [](const VectorXd& z) { return VectorXd::Constant(1, z[0] > 0); };
    return Moved(Measure(MatrixXd::Constant(1, 1, 1e-3)), Measure(MatrixXd::Zero(1, 1)), f, f, 100);
  };
  return {"Lemma 13",
          "W1(f_n # mu_n, f # mu) <= Lip(f_n) W1(mu_n, mu) + sup |f_n - f|",
          [](Random& random) {
            const int d = random.Integer(1, 3);
            const Wave f(d, random.Integer(1, 3), random);
            Wave f_n = f;
            f_n.e *= random.Uniform();
            f_n.c *= random.Uniform(0.8, 1.2);
            const Measure mu = RandomMeasure(d, random);
            return Moved(RandomMeasure(d, random), mu, f_n, f, f_n.Lipschitz());
          },
          doubled(2),
          {{"without Lip, for f = 2z", doubled(1)}, {"a step, taken as 100-Lipschitz", step}}};
}

// Two maps on one measure. With `shifted`, they differ by a constant.
template <class Compare>
Draw Pairs(bool shifted, Compare compare) {
  return [=](Random& random) {
    const int d = random.Integer(1, 3);
    const int n = random.Integer(1, 3);
    const Wave f(d, n, random);
    Wave g = shifted ? f : Wave(d, n, random);
    g.c = Normals(n, 1, random);
    const Measure mu = RandomMeasure(d, random);
    return compare(mu, f, g, random.Integer(2, 6) / 2.0);
  };
}

Claim Lemma14() {
  const auto compare = [](const Measure& mu, const PointMap& f, const PointMap& g, double) {
    return Bound{Wasserstein(PushForward(mu, f), PushForward(mu, g)), Gaps(mu, f, g).maxCoeff(),
                 kRounding};
  };
  const auto least = [=](const Measure& mu, const PointMap& f, const PointMap& g, double p) {
    Bound bound = compare(mu, f, g, p);
    bound.rhs = Gaps(mu, f, g).minCoeff();
    return bound;
  };
  return {"Lemma 14",
          "W1(f # mu, g # mu) <= sup |f - g|",
          Pairs(false, compare),
          Pairs(true, compare),
          {{"inf for sup", Pairs(false, least)}}};
}

Claim Lemma15() {
  const auto compare = [](const Measure& mu, const PointMap& f, const PointMap& g, double p) {
    return Bound{Wasserstein(GraphMeasure(mu, f).Joint(), GraphMeasure(mu, g).Joint(), p),
                 std::pow((mu.weights() * Gaps(mu, f, g).pow(p)).sum(), 1 / p), kRounding};
  };
  const auto reversed = [=](Random&) {
    const auto wave = [](double sign) {
      return [=](const VectorXd& x) -> VectorXd {
        return sign * (16 * std::numbers::pi * x).array().sin();
      };
    };
    Bound bound = compare(Midpoints(64), wave(1), wave(-1), 1);
    std::swap(bound.lhs, bound.rhs);
    return bound;
  };
  return {"Lemma 15",
          "W_p(gamma_f, gamma_g) <= |f - g|_p, for p from 1 to 3",
          Pairs(false, compare),
          Pairs(true, compare),
          {{"the reverse, for an oscillating f = -g", reversed}}};
}

}  // namespace

std::vector<Claim> TransportClaims() {
  return {EmpiricalGraphs(), Lemma13(), Lemma14(), Lemma15()};
}

}  // namespace condop::verification
