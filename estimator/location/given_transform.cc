#include "estimator/location/given_transform.h"

#include <algorithm>
#include <cmath>

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;

// (1 - w) f(y) + w g(log y), as one curve of y.
Curve Blended(const Curve& f, const Curve& g, double w) {
  // Cubics on these steps follow a logarithm to within 1e-7.
  constexpr double kStep = 0.05;
  Curve sum{f.knots};
  for (std::size_t k = 0; k + 1 < g.knots.size(); ++k) {
    const int steps = static_cast<int>(std::ceil((g.knots[k + 1] - g.knots[k]) / kStep));
    for (int j = 0; j <= steps; ++j)
      sum.knots.push_back(
          std::exp(std::lerp(g.knots[k], g.knots[k + 1], static_cast<double>(j) / steps)));
  }
  std::ranges::sort(sum.knots);
  sum.knots.erase(std::unique(sum.knots.begin(), sum.knots.end()), sum.knots.end());
  for (const double y : sum.knots) {
    sum.values.push_back(std::lerp(f.At(y), g.At(std::log(y)), w));
    sum.slopes.push_back(std::lerp(f.Slope(y), g.Slope(std::log(y)) / y, w));
  }
  return sum;
}

}  // namespace

TransformedSmoother::TransformedSmoother(const ArrayXd& y) : plain_(y) {
  // Over a narrower range, a logarithm is within a tenth of its rise of a straight line.
  constexpr double kLeastRatio = 2;
  if (y.size() > 0 && y.minCoeff() > 0 && y.maxCoeff() > kLeastRatio * y.minCoeff())
    logarithmic_.emplace(y.log());
}

TermFit TransformedSmoother::Fit(const Responses& responses, Curve& curve) const {
  TermFit f = plain_.Fit(responses, curve);
  if (!logarithmic_) return f;
  Curve other;
  const TermFit g = logarithmic_->Fit(responses, other);
  const auto error = [&](const TermFit& fit) {
    return (responses.weights * (responses.values - fit.fitted + fit.own).square()).sum() + 1e-300;
  };
  const double w = 1 / (1 + std::pow(error(g) / error(f), responses.rows / 4));
  curve = Blended(curve, other, w);
  return {f.fitted + w * (g.fitted - f.fitted), f.own + w * (g.own - f.own)};
}

}  // namespace condop::estimator
