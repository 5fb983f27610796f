#include "estimator/method/exposure.h"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using operators::Atom;
using operators::Univariate;

constexpr Index kMostCells = 10'000'000;  // Rows times givens.
constexpr int kIterations = 7;

// A whole number k other than 0 stands for the interval around it, so that none is skipped.
Univariate Stretched(const Univariate& p, double factor, double step) {
  std::vector<operators::Component> boxes;
  std::vector<Atom> atoms;
  if (!p.nodes().empty()) {
    std::vector<double> nodes = p.nodes();
    // Counts start half a step below 0, and stay there.
    for (double& x : nodes) x *= x > 0 ? factor : 1;
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    std::vector<double> density;
    for (const double x : nodes) density.push_back(x > 0 ? p.Pdf(x / factor) / factor : p.Pdf(x));
    boxes.push_back({p.cumulative().back(), {std::move(nodes), std::move(density)}});
  }
  for (const auto& [x, mass] : p.atoms()) {
    if (step == 0 || x == 0) {
      atoms.push_back({x * factor, mass});
    } else {
      boxes.push_back({mass, {{(x - step / 2) * factor, (x + step / 2) * factor}, {1, 1}}});
    }
  }
  return Mix(std::move(boxes), std::move(atoms));
}

Univariate Tilted(const Univariate& p, double unit, double power) {
  const auto log = [&](double x) { return std::log1p(std::max(x, 0.0) / unit); };
  const double peak = power > 0 ? log(p.Quantile(1)) : log(p.Quantile(0));
  const auto factor = [&](double x) { return std::exp(std::max(power * (log(x) - peak), -500.0)); };
  std::vector<double> density = p.density();
  std::vector<Atom> atoms = p.atoms();
  for (std::size_t i = 0; i < density.size(); ++i) density[i] *= factor(p.nodes()[i]);
  for (auto& [x, mass] : atoms) mass *= factor(x);
  return {p.nodes(), std::move(density), std::move(atoms)};
}

}  // namespace

double Rate::LogMean(const Point& given) const {
  Require(given.back() > 0, "an exposure is {}; it must be positive", given.back());
  return std::fmin(std::fmax(log_rate.At(given).mean + std::log(given.back()), -300), 300);
}

RateFit FitRate(const Samples& samples, const std::vector<bool>& category) {
  const Index stride = (samples.size() * std::ssize(samples.given) - 1) / kMostCells + 1;
  const Samples some = samples.Where([&](Index i) { return i % stride == 0; });
  const auto x = ArrayXd::Map(some.target.data(), some.size());
  const auto exposures = ArrayXd::Map(some.given.back().data(), some.size());
  const ArrayXd weights = ArrayXd::NullaryExpr(x.size(), [&](Index i) { return some.Weight(i); });
  const SurfaceDesign design(some, category);
  SurfaceFit fit(design);
  const double overall = std::max((weights * x).sum() / (weights * exposures).sum(), 1e-100);
  ArrayXd logs = ArrayXd::Constant(x.size(), std::log(overall));
  // Iteratively reweighted least squares. A step up would overshoot where a rate is far too low, so
  // the rates that it is taken from rise by no more than the logarithm of that.
  for (int iteration = 0; iteration < kIterations && x.maxCoeff() > 0; ++iteration) {
    const ArrayXd means = exposures * logs.exp();
    fit.Update(logs + x / means - 1, weights * means);
    const ArrayXd step = fit.rows().fitted - logs;
    logs += step.min(0).max(-2) + step.max(0).log1p();
  }

  RateFit result{{fit.surface()}};
  double observed = 0;
  double expected = 0;
  for (Index i = 0; i < samples.size(); ++i) {
    observed += samples.Weight(i) * samples.target[i];
    expected += samples.Weight(i) *
                std::exp(result.log_means.emplace_back(result.rate.LogMean(samples.Given(i))));
  }
  const double shift = std::log(std::max(observed / expected, 1e-100));
  result.rate.log_rate.constant += shift;
  for (Index i = 0; i < samples.size(); ++i)
    result.left_out.push_back((result.log_means[i] += shift) -
                              (i % stride == 0 ? fit.rows().own[i / stride] : 0));
  const std::vector<double> sorted = samples.Representatives(result.log_means);
  result.rate.log_means = {sorted[sorted.size() / 200],
                           sorted[sorted.size() - 1 - sorted.size() / 200]};
  return result;
}

Univariate WithMean(const Univariate& p, double stretch, double mean, operators::Domain domain) {
  // Less exposure means fewer events, and so is left to the tilt wherever there may be none.
  const bool thinned = stretch < 1 && (domain.step > 0 || p.Mass(0) > 0);
  const Univariate start = stretch == 1 || thinned ? p : Stretched(p, stretch, domain.step);
  const double unit = std::max({start.Mean(), domain.step, 1e-300});
  const auto surplus = [&](double power) {
    return std::log(std::max(Tilted(start, unit, power).On(domain).Mean(), 1e-300) / mean);
  };
  const double now = surplus(0);
  double far = now > 0 ? -1 : 1;
  double there = surplus(far);
  while (now * there > 0 && std::abs(far) < 1e6) there = surplus(far *= 4);
  // No tilt moves a constant.
  if (!(now * there < 0)) return Univariate(start).On(domain);
  std::uintmax_t steps = 40;
  const auto [lower, upper] = boost::math::tools::toms748_solve(
      surplus, std::min(0.0, far), std::max(0.0, far), std::min(now, there), std::max(now, there),
      boost::math::tools::eps_tolerance<double>(34), steps);
  return Tilted(start, unit, std::midpoint(lower, upper)).On(domain);
}

}  // namespace condop::estimator
