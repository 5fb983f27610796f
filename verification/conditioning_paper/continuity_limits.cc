#include <algorithm>
#include <cmath>

#include "densities/norms.h"
#include "operators/condition.h"
#include "operators/mollify.h"
#include "operators/truncation_bounds.h"
#include "verification/conditioning_paper/families.h"
#include "verification/conditioning_paper/limit_statements.h"
#include "verification/conditioning_paper/unit_box.h"

namespace condop::verification {
namespace {

using densities::Axis;
using densities::Field;
using densities::Grid;
using Eigen::ArrayXd;
using operators::KernelCondition;
using operators::MixWithUniform;

ArrayXd Psi(const Field& p, double y) {
  return operators::Condition(p, Eigen::VectorXd::Constant(1, y)).density;
}

double Distance(const ArrayXd& a, const ArrayXd& b) { return (a - b).abs().maxCoeff(); }

// In X_+, although it is zero along x = 0.
Field Touching() {
  return OnUnitSquare([](double x, double y) { return x * (1 + x * y); });
}

// Continuous, with a marginal of zero at y = 0.
Field Vanishing() {
  return OnUnitSquare([](double, double y) { return y; });
}

// Two densities of X_+ within O(t) of Vanishing(), with conditionals 1 and 2x at y = 0.
std::pair<Field, Field> Approaches(double t) {
  return {MixWithUniform(Vanishing(), t),
          OnUnitSquare([t](double x, double y) { return (1 - t) * 2 * y + t * 2 * x; })};
}

// Mass 1/2 at (0, 0) and at (1, height), with a counting measure for quadrature.
Field TwoAtoms(double height, double other_node) {
  const Axis target{Eigen::Array2d(0, 1), ArrayXd::Ones(2)};
  const Axis given{Eigen::Array2d(0, other_node), ArrayXd::Ones(2)};
  Field measure{{Grid(target), Grid(given)}, Eigen::ArrayXXd{{0.5, 0}, {0, 0}}};
  measure.values(1, height == 0 ? 0 : 1) = 0.5;
  return measure;
}

// W1 between two measures of two equal atoms: an optimal plan is one of the two matchings.
double Wasserstein(const Field& a, const Field& b) {
  const Eigen::MatrixXd points = Product(a.domain.given, a.domain.target).Points();
  const auto atoms = [&](const Field& f) {
    std::vector<Eigen::VectorXd> found;
    for (Eigen::Index i = 0; i < f.values.size(); ++i) {
      if (f.values(i) > 0) found.emplace_back(points.col(i));
    }
    return found;
  };
  const auto from = atoms(a);
  const auto to = atoms(b);
  return std::min((from[0] - to[0]).norm() + (from[1] - to[1]).norm(),
                  (from[0] - to[1]).norm() + (from[1] - to[0]).norm()) /
         2;
}

// The largest |f - T_M f|_1 over a family on [0, 1], whose nodes crowd towards 0.
double WorstResidual(double level, const std::function<double(double x, double size)>& family) {
  const densities::Domain domain{Grid(Axis::Trapezoid(ArrayXd::LinSpaced(2000, -60, 0).exp())),
                                 Grid(Axis::Midpoint(0, 1, 1))};
  double worst = 0;
  for (int decade = 0; decade <= 12; ++decade) {
    const Field f = Tabulate(domain, [&](const Eigen::VectorXd& x, const Eigen::VectorXd&) {
      return family(x[0], std::pow(10, decade));
    });
    worst = std::max(worst, L1Norm(f - operators::Clip(f, level)));
  }
  return worst;
}

}  // namespace

std::vector<Limit> ContinuityLimits() {
  return {
      {"Theorem 4.4, limit",
       "Psi(p_t, y + t) tends to Psi(p, y), for y between nodes",
       "t",
       2,
       8,
       1,
       {"on X_delta",
        [](double t) {
          return Distance(Psi(MixWithUniform(Touching(), t), 0.3 + t), Psi(Touching(), 0.3));
        }},
       {{"across a zero of the marginal",
         [](double t) {
           const Field p = VanishingMarginal(t).p;
           return Distance(Psi(p, -t), Psi(p, t));
         }}}},
      {"Theorem 4.6, limit",
       "G is continuous at every density of X_+",
       "t",
       1,
       8,
       1,
       {"at a density that touches zero",
        [](double t) {
          return SupNorm(KernelCondition(MixWithUniform(Touching(), t)) -
                         KernelCondition(Touching()));
        }},
       {{"outside X_+",
         [](double t) {
           return SupNorm(KernelCondition(Approaches(t).first) -
                          KernelCondition(Approaches(t).second));
         }}}},
      {"Theorem 4.7, no extension",
       "inputs that meet outside X_+ have conditionals that do not",
       "t",
       1,
       8,
       1,
       {"between the inputs",
        [](double t) { return SupNorm(Approaches(t).first - Approaches(t).second); }},
       {{"between the conditionals",
         [](double t) {
           return Distance(Psi(Approaches(t).first, 0), Psi(Approaches(t).second, 0));
         }}}},
      {"Example E.3",
       "measures 1 / (2n) apart in W1 have conditionals 1/2 apart",
       "1/n",
       1,
       8,
       1,
       {"between the measures",
        [](double t) { return Wasserstein(TwoAtoms(t, t), TwoAtoms(0, t)); }},
       // On the two points 0 and 1, W1 is the difference in the mass at either.
       {{"between the conditionals",
         [](double t) { return Distance(Psi(TwoAtoms(t, t), 0), Psi(TwoAtoms(0, t), 0)); }}}},
      {"Lemma C.1, limit",
       "|f - T_M f|_1 tends to 0 uniformly on a compact set",
       "1/M",
       1,
       6,
       1,
       {"min(x^(-1/2), n)",
        [](double t) {
          return WorstResidual(1 / t,
                               [](double x, double n) { return std::min(1 / std::sqrt(x), n); });
        }},
       {{"n on [0, 1/n], not compact",
         [](double t) {
           return WorstResidual(1 / t, [](double x, double n) { return x < 1 / n ? n : 0; });
         }}}},
  };
}

}  // namespace condop::verification
