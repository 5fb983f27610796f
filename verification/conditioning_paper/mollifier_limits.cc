#include <algorithm>
#include <cmath>

#include "densities/norms.h"
#include "operators/condition.h"
#include "operators/mollify.h"
#include "verification/conditioning_paper/limit_statements.h"
#include "verification/conditioning_paper/unit_box.h"

namespace condop::verification {
namespace {

using densities::Axis;
using densities::Field;
using densities::Grid;
using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::VectorXd;
using operators::KernelCondition;
using operators::MollifiedCondition;
using operators::Mollify;

// In X_+, with a two-dimensional target, so that D has corners as well as faces.
Field Positive() {
  const Axis axis = Axis::Trapezoid(0, 1, 9);
  return Normalised(
      densities::Tabulate({Grid(axis, 2), Grid(axis)}, [](const VectorXd& x, const VectorXd& y) {
        return 2 + x[1] + std::sin(3 * x[0] + 2 * y[0] * x[1]);
      }));
}

// At each target node, how many faces of D meet there.
ArrayXd Faces(const Field& p) {
  const ArrayXXd points = p.domain.target.Points();
  return (points == 0 || points == 1).cast<double>().colwise().sum();
}

// The printed quotient, times `scale`, against G*(p) times `expected` at the nodes of `where`.
double PrintedError(double variance, double scale, const ArrayXd& expected, const ArrayXd& where) {
  const ArrayXXd error = scale * Exp(MollifiedCondition(Positive(), variance)).values -
                         KernelCondition(Positive()).values.colwise() * expected;
  return (error.abs().colwise() * where).maxCoeff();
}

Field Uniform() {
  return OnUnitSquare([](double, double) { return 1; });
}

// Not in X_+: it is zero for y < 1/2.
Field Kinked() {
  return OnUnitSquare([](double x, double y) { return (1 + x * y) * std::max(0.0, y - 0.5); });
}

// f(x) g(y) with f = 1 + 2x, of integral 2, and g zero on half of E.
Field Separable() {
  return OnUnitSquare([](double x, double y) { return (1 + 2 * x) * std::max(0.0, y - 0.5); });
}

// Against f / divisor, at every y and at all but `skipped` target nodes from each end.
double ProductError(const densities::LogField& kernel, double divisor, int skipped) {
  const ArrayXd f = 1 + 2 * kernel.domain.target.axes()[0].nodes;
  return (Exp(kernel).values.colwise() - f / divisor)
      .middleRows(skipped, f.size() - 2 * static_cast<Eigen::Index>(skipped))
      .abs()
      .maxCoeff();
}

}  // namespace

std::vector<Limit> MollifierLimits() {
  const ArrayXd faces = Faces(Positive());
  const ArrayXd ones = ArrayXd::Ones(faces.size());
  const ArrayXd inside = (faces == 0).cast<double>();
  const ArrayXd halved = (-faces).exp2();
  const Sequence printed{"as printed", [=](double v) { return PrintedError(v, 1, ones, ones); }};
  return {
      {"Proposition D.3",
       "the normalised convolution lies in X_+ and tends to p uniformly",
       "variance",
       3,
       8,
       0.5,
       {"repaired",
        [](double v) {
          const densities::LogField smooth = Mollify(Kinked(), v);
          return LogGivenMarginal(smooth).allFinite() ? SupNorm(Exp(smooth) - Kinked()) : NAN;
        }},
       {{"as printed, for p = 1",
         [](double v) { return SupNorm(Exp(operators::Convolve(Uniform(), v)) - Uniform()); }}}},
      {"Theorem 4.7, interior",
       "the printed quotient tends to G(p) inside D, also on the boundary of E",
       "variance",
       3,
       8,
       0.5,
       {"inside D", [=](double v) { return PrintedError(v, 1, ones, inside); }},
       {{"m_chi integrated over D alone",
         [=](double v) {
           const double on_one_axis = std::erf(1 / std::sqrt(2 * v)) / 2;
           return PrintedError(v, 1 / (on_one_axis * on_one_axis), ones, inside);
         }}}},
      {"Theorem 4.7, boundary",
       "it tends to G(p) / 2^c where c faces of D meet",
       "variance",
       3,
       8,
       0.5,
       {"with the factor 2^-c", [=](double v) { return PrintedError(v, 1, halved, ones); }},
       {printed}},
      {"Theorem 4.7",
       "conditioning the normalised convolution tends to G(p) everywhere",
       "variance",
       3,
       8,
       0.5,
       {"repaired",
        [](double v) {
          return SupNorm(Exp(KernelCondition(Mollify(Positive(), v))) -
                         KernelCondition(Positive()));
        }},
       {printed}},
      {"Example 4.8",
       "for p = f(x) g(y) the limit is f over its integral, even where g is zero",
       "variance",
       3,
       8,
       0.5,
       {"repaired",
        [](double v) { return ProductError(KernelCondition(Mollify(Separable(), v)), 2, 0); }},
       {{"as printed, at the ends of D",
         [](double v) { return ProductError(MollifiedCondition(Separable(), v), 2, 0); }},
        {"f itself, inside D",
         [](double v) { return ProductError(MollifiedCondition(Separable(), v), 1, 1); }}}},
  };
}

}  // namespace condop::verification
