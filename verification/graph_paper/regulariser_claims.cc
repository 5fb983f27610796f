#include <Eigen/QR>
#include <cmath>
#include <numbers>

#include "operators/patches.h"
#include "operators/tikhonov.h"
#include "verification/graph_paper/graph_statements.h"

namespace condop::verification {
namespace {

using densities::Axis;
using densities::Grid;
using densities::Measure;
using densities::SineBasis;
using Eigen::Index;
using Eigen::MatrixXd;
using operators::Bound;
using operators::GraphMeasure;
using operators::Tikhonov;

MatrixXd At(double x) { return MatrixXd::Constant(1, 1, x); }

MatrixXd Midpoints(double lower, double upper, double count) {
  return Axis::Midpoint(lower, upper, std::lround(count)).nodes.transpose();
}

// The function h on [lower, upper], and 0 on the rest of (0, 1).
GraphMeasure On(double lower, double upper, double count, double (*h)(double)) {
  const MatrixXd nodes = Midpoints(lower, upper, count);
  return {Measure(nodes), MatrixXd(nodes.unaryExpr(h) * (upper - lower))};
}

double One(double) { return 1; }
double Exp(double x) { return std::exp(x); }
double Step(double x) { return x > 0.5 ? 1 : 0; }

// |S_tau 1 - 1| at 20 nodes to a tau.
Eigen::ArrayXXd ErrorOfOne(double tau) {
  const GraphMeasure h = On(0, 1, 20 / tau, One);
  return (Regularise(h, tau, h.nodes().points()).array() - 1).abs();
}

// The coefficients of S_tau delta - delta, for the Dirac mass at 1/2, have this norm.
double DiracError(double tau, double order) {
  const SineBasis basis(1, std::lround(20 / tau));
  const MatrixXd nodes = Midpoints(0.5 - tau, 0.5 + tau, 100);
  const MatrixXd masses = Regularise(operators::Diracs(At(0.5), At(1)), tau, nodes) * (tau / 50);
  return basis.Norm(basis.Coefficients(nodes, masses) - basis.Coefficients(At(0.5), At(1)), order);
}

// Poisson's equation for that Dirac mass, by tokens, T, A and the clip: the L2 error.
double PoissonError(double tau, double modes) {
  const Tikhonov tikhonov(1, std::lround(modes));
  const MatrixXd x = Midpoints(0, 1, 30 / tau);
  const GraphMeasure tokens(Measure(x), Regularise(operators::Diracs(At(0.5), At(1)), tau, x));
  const auto solve = [&](const MatrixXd& c) -> MatrixXd {
    return c * tikhonov.basis().eigenvalues().inverse().matrix().asDiagonal();
  };
  const Eigen::ArrayXXd exact = x.array().min(1 - x.array()) / 2;
  return std::sqrt(
      (Represent(solve, tikhonov, 1, tokens).values().array() - exact).square().mean());
}

// For h = 1 on 8 / t nodes.
double TikhonovError(const Tikhonov& tikhonov, double t) {
  const GraphMeasure h = On(0, 1, 8 / t, One);
  return std::sqrt((tikhonov(h, h.nodes().points()).array() - 1).square().mean());
}

// For a random h of finitely many modes, which the midpoint rule integrates exactly.
Bound TikhonovIdentity(Random& random, bool filtered) {
  const int d = random.Integer(1, 2);
  const SineBasis basis(d, 20);
  const Index kept = random.Integer(1, 19);
  const double alpha = random.LogUniform(1e-6, 1e-2);
  const MatrixXd h = MatrixXd::NullaryExpr(1, 20, [&] { return random.Normal(); });
  const Measure nodes(Grid(Axis::Midpoint(0, 1, d == 1 ? 21 : 8), d));
  const GraphMeasure graph(nodes, basis.Evaluate(h, nodes.points()));
  const GraphMeasure error(
      nodes, MatrixXd(Tikhonov(d, kept, alpha)(graph, nodes.points()) - graph.values()));

  Eigen::ArrayXd terms = h.transpose().array().square();
  const Eigen::ArrayXd r = alpha * basis.eigenvalues().head(kept).square();
  terms.head(kept) *= (r / (1 + r)).square() * filtered;
  const double spectral = basis.Norm(basis.Coefficients(nodes.points(), error.Masses()), 2);
  return {
      std::max(std::abs(error.values().array().square().mean() / terms.sum() - 1),
               std::abs(spectral * spectral / (terms * basis.eigenvalues().square()).sum() - 1)),
      0, 1e-9};
}

// The largest size of the result within tau of the boundary, for random Dirac masses.
Bound NearBoundary(Random& random, decltype(&operators::Regularise) smooth) {
  const int d = random.Integer(1, 2);
  const double tau = random.Uniform(0.02, 0.12);
  const auto uniform = [&] { return random.Uniform(); };
  const GraphMeasure h =
      operators::Diracs(MatrixXd::NullaryExpr(d, 10, uniform), MatrixXd::Ones(1, 10));
  MatrixXd at = MatrixXd::NullaryExpr(d, 100, uniform);
  at.row(0) =
      at.row(0).unaryExpr([&](double x) { return x < 0.5 ? 2 * x * tau : 1 - (2 * x - 1) * tau; });
  return {smooth(h, tau, at).cwiseAbs().maxCoeff()};
}

Bound PatchIdentity(Random& random, bool full_rank) {
  const int d = random.Integer(1, 2);
  const int side = random.Integer(2, 4);
  const Index size = d == 1 ? side : side * side;
  const Grid grid(Axis::Midpoint(0, 1, Index{side} * random.Integer(1, 3)), d);
  const auto normal = [&] { return random.Normal(); };
  const MatrixXd h = MatrixXd::NullaryExpr(2, grid.size(), normal);
  MatrixXd b = MatrixXd::NullaryExpr(size + 3, size, normal);
  if (!full_rank) {
    // Patches refuses to invert such a B, so this is the most that a pseudo-inverse could recover.
    b.col(0) = b.col(1);
    const MatrixXd kept = b.completeOrthogonalDecomposition().solve(b);
    const GraphMeasure tokens = operators::Patches(grid, side, kept).Tokens(h);
    return {(operators::Patches(grid, side).Values(tokens) - h).cwiseAbs().maxCoeff(), 0, 1e-10};
  }
  const operators::Patches patches(grid, side, random.Chance(0.5) ? b : MatrixXd());
  return {(patches.Values(patches.Tokens(h)) - h).cwiseAbs().maxCoeff(), 0, 1e-10};
}

}  // namespace

std::vector<Claim> RegulariserClaims() {
  const auto of_one = [](double factor) {
    return [=](Random& random) {
      const double tau = 1.0 / random.Integer(9, 20);
      // The allowance is for the quadrature.
      return Bound{std::abs(ErrorOfOne(tau).mean() / tau - factor), 0, 1e-2};
    };
  };
  return {{"Lemma 16, support",
           "S_tau h is 0 within tau of the boundary",
           [](Random& random) { return NearBoundary(random, operators::Regularise); },
           {},
           {{"without the cut-off",
             [](Random& random) { return NearBoundary(random, operators::MollifiedInverse); }}}},
          {"Lemma 16, constant",
           "|S_tau 1 - 1|_1 = 6 tau on the line",
           of_one(6),
           {},
           {{"5.9 tau", of_one(5.9)}}},
          {"Lemmas 17 and 18",
           "The error of T is the filter's share of the kept modes, and the rest",
           [](Random& random) { return TikhonovIdentity(random, true); },
           {},
           {{"without the filter's share",
             [](Random& random) { return TikhonovIdentity(random, false); }}}},
          {"Patches",
           "Unpatching undoes patching",
           [](Random& random) { return PatchIdentity(random, true); },
           {},
           {{"a rank-deficient B", [](Random& random) { return PatchIdentity(random, false); }}}}};
}

std::vector<Limit> RegulariserLimits() {
  const auto inverse = [](auto map, double x) {
    return [=](double eps) {
      const GraphMeasure h = On(std::max(x - eps, 0.0), x + eps, 1000, Exp);
      return std::abs(map(h, eps, At(x))(0) - std::exp(x));
    };
  };
  const auto bend = [](bool smoothed) {
    return [=](double t) {
      const MatrixXd x = (MatrixXd(1, 3) << 0.52 - t, 0.52, 0.52 + t).finished();
      const MatrixXd f = smoothed ? Regularise(On(0, 1, 2000, Step), 0.1, x)
                                  : (x.array() - 0.02 + t / 2).unaryExpr(&Step).matrix().eval();
      return std::abs(f(0) - 2 * f(1) + f(2));
    };
  };
  return {{"Equation 9",
           "Means over small balls recover h",
           "r",
           1,
           4,
           2,
           {"inside", inverse(operators::LeftInverse, 0.5)},
           {{"on the boundary", inverse(operators::LeftInverse, 0)}}},
          {"Equation 11",
           "R_eps recovers h",
           "eps",
           1,
           3,
           2,
           {"inside", inverse(operators::MollifiedInverse, 0.5)},
           {{"on the boundary", inverse(operators::MollifiedInverse, 0)}}},
          {"Lemma 16",
           "S_tau h tends to h in L^p, for finite p",
           "tau",
           1,
           3,
           1,
           {"h = 1, in L1", [](double tau) { return ErrorOfOne(tau).mean(); }},
           {{"in the sup norm", [](double tau) { return ErrorOfOne(tau).maxCoeff(); }}}},
          {"Lemma 16, smoothness",
           "Second differences of S_tau h fall as the step squared",
           "step",
           2,
           5,
           2,
           {"h a step", bend(true)},
           {{"h itself", bend(false)}}},
          {"Lemmas 17 and 18, limit",
           "T(gamma_h) tends to h in L2",
           "1/K",
           1,
           3,
           0.5,
           {"h = 1", [](double t) { return TikhonovError(Tikhonov(1, std::lround(1 / t)), t); }},
           {{"K frozen at 8, as alpha falls",
             [](double t) { return TikhonovError(Tikhonov(1, 8, std::pow(t, 5)), t); }}}},
          {"Proposition 2",
           "S_tau h tends to h in H^-1",
           "tau",
           1,
           3,
           0.5,
           {"a Dirac mass", [](double tau) { return DiracError(tau, -1); }},
           {{"in L2", [](double tau) { return DiracError(tau, 0); }}}},
          {"Theorem 2, exact maps",
           "Tokens of S_tau h, moved as in Lemma 3, tend to A(h)",
           "tau",
           1,
           2,
           1.5,
           {"Poisson's equation", [](double tau) { return PoissonError(tau, 4 / tau); }},
           {{"K frozen at 8", [](double tau) { return PoissonError(tau, 8); }}}}};
}

}  // namespace condop::verification
