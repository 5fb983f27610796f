// Theorem 3.11, for the operator of Corollary 3.12: one FullNO is within any epsilon of G* on a
// whole compact set. Its weights are written down rather than trained, so the error has a rate.
#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "densities/norms.h"
#include "operators/condition.h"
#include "operators/truncation_bounds.h"
#include "verification/conditioning_paper/limit_statements.h"

namespace condop::verification {
namespace {

using densities::Axis;
using densities::Box;
using densities::Field;
using densities::Grid;
using Eigen::ArrayXd;
using Eigen::VectorXd;

// Every marginal below is over this on B = [-1, 1].
constexpr double kDelta = 0.1;

Box Interval(double radius) {
  return {VectorXd::Constant(1, -radius), VectorXd::Constant(1, radius)};
}

struct Example {
  Field joint;
  Field kernel;  // G* on B, and zero elsewhere.
};

// y has a density proportional to exp(tilt y) on [-2, 2], and x / (scale exp(slope y)) is beta
// prime (1/2, 1). A clip at M cuts O(1 / M) from its pole, and a box O(1 / R) from its tail.
Example BetaPrime(double scale, double slope, double tilt) {
  const densities::Domain plane{Grid(Axis::Trapezoid(ArrayXd::LinSpaced(256, -32, 32).exp())),
                                Grid(Axis::Midpoint(-2, 2, 256))};
  const Field joint = Normalised(Tabulate(plane, [=](const VectorXd& x, const VectorXd& y) {
    const double width = scale * std::exp(slope * y[0]);
    const double z = x[0] / width;
    return std::exp(tilt * y[0]) / (width * (1 + z) * std::sqrt(z * (1 + z)));
  }));
  return {joint,
          operators::ZeroExtend(
              operators::KernelCondition(operators::RestrictGiven(joint, Interval(1))), plane)};
}

// f interpolated between the multiples of `spacing`. On a bounded range that is a ReLU network
// with one hidden unit for each knot.
double Interpolate(double (*f)(double), double spacing, double z) {
  const double knot = std::floor(z / spacing);
  return std::lerp(f(knot * spacing), f((knot + 1) * spacing), z / spacing - knot);
}

// The projection Q of Definition 3.3, a ReLU network for f / max(m, delta): one hidden layer takes
// the reciprocal r, and the next the product, as ((f + r)^2 - (f - r)^2) / 4.
double Quotient(double f, double m, double spacing) {
  const auto square = [=](double z) {
    return Interpolate([](double u) { return u * u; }, spacing, z);
  };
  const double r = Interpolate([](double u) { return 1 / std::max(u, kDelta); }, spacing, m);
  return (square(f + r) - square(f - r)) / 4;
}

// A neural operator with one hidden layer (Definition 3.2). Its W passes f on, and its integral
// term adds a channel: the marginal, as far as the first cosines on B span it.
Field Network(const Field& input, int modes, double spacing) {
  Field f = operators::RestrictGiven(input, Interval(1));
  const auto& [y, weights] = f.domain.given.axes()[0];
  const ArrayXd integrand = GivenMarginal(f) * weights;
  ArrayXd marginal = ArrayXd::Zero(y.size());
  for (int k = 0; k < modes; ++k) {
    const ArrayXd cosine = (k * std::numbers::pi * (y + 1) / 2).cos();
    marginal += (integrand * cosine).sum() * cosine / (k == 0 ? 2 : 1);
  }
  for (Eigen::Index j = 0; j < y.size(); ++j) {
    for (double& value : f.values.col(j)) value = Quotient(value, marginal[j], spacing);
  }
  return f;
}

// The four sizes of a FullNO, each chosen to leave an error of order t.
struct Sizes {
  explicit Sizes(double t) : radius(1 / t), clip(1 / t), modes(1 / std::sqrt(t)), spacing(t) {}

  double radius;
  double clip;
  double modes;
  double spacing;
};

double Error(const Sizes& sizes, const Example& example) {
  const operators::FullSpaceOperator model{
      sizes.clip,
      {Interval(sizes.radius), Interval(sizes.radius)},
      {Interval(sizes.radius), Interval(1)},
      [&](const Field& f) { return Network(f, std::lround(sizes.modes), sizes.spacing); }};
  return L1Norm(model(example.joint) - example.kernel);
}

}  // namespace

Limit WholeSpaceLimit() {
  // The compact set has slopes in [-1, 1] and tilts in [-1/2, 1/2].
  const auto examples = std::make_shared<std::vector<Example>>();
  for (const double slope : {-1, 0, 1}) {
    for (const double tilt : {-0.5, 0.0, 0.5}) examples->push_back(BetaPrime(1, slope, tilt));
  }
  const auto worst = [examples](double Sizes::* frozen) {
    return [=](double t) {
      Sizes sizes(t);
      if (frozen != nullptr) sizes.*frozen = 1;
      ArrayXd errors(examples->size());
      std::ranges::transform(*examples, errors.begin(),
                             [&](const Example& example) { return Error(sizes, example); });
      return errors.maxCoeff<Eigen::PropagateNaN>();
    };
  };
  return {"Theorem 3.11",
          "the worst L1 error of a FullNO on a compact set tends to 0 as its sizes grow",
          "t",
          1,
          4,
          1,
          {"all sizes grow", worst(nullptr)},
          {{"a fixed box", worst(&Sizes::radius)},
           {"a fixed clip", worst(&Sizes::clip)},
           {"one mode", worst(&Sizes::modes)},
           {"fixed knots", worst(&Sizes::spacing)},
           {"all scales, not compact",
            [](double t) { return Error(Sizes(t), BetaPrime(1 / (t * t * t), 0, 0)); }}}};
}

}  // namespace condop::verification
