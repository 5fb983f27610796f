#include "estimator/evaluation/comparison.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace condop::estimator {
namespace {

double Divergence(double observed, double expected) {
  const auto part = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
  return std::max(0.0, part(observed, expected) + part(1 - observed, 1 - expected));
}

}  // namespace

Comparison Compare(std::span<const Term> terms, bool share) {
  double total = 0;
  Comparison result;
  for (const Term& term : terms) {
    total += term.weight;
    result.observed += term.weight * term.observed;
    result.expected += term.weight * term.expected;
    result.spread += term.weight * term.variance;
  }
  result.observed /= total;
  result.expected /= total;
  result.spread = std::sqrt(result.spread / total);
  const double difference = result.observed - result.expected;

  double forecast = 0;
  double scatter = 0;
  double concentration = 0;  // 1 / G.
  for (auto term = terms.begin(); term != terms.end();) {
    double weight = 0;
    double sum = 0;
    for (const std::int64_t unit = term->unit; term != terms.end() && term->unit == unit; ++term) {
      const double w = term->weight / total;
      weight += w;
      sum += w * (term->observed - term->expected - difference);
      forecast += w * w * term->variance;
    }
    scatter += sum * sum;
    concentration += weight * weight;
  }
  if (concentration > 1 - 1e-9) {
    result.error = NAN;
    return result;
  }
  result.error = std::sqrt(std::max(forecast, scatter / (1 - concentration)));
  if (difference == 0) return result;
  const double p = result.expected;
  const double distance = share && p > 0 && p < 1
                              ? std::sqrt(2 * p * (1 - p) * Divergence(result.observed, p))
                              : std::abs(difference);
  const double t = distance / result.error;
  if (std::isnan(t)) return result;
  const boost::math::students_t student(std::max(1.0, 1 / concentration - 1));
  result.p_value = 2 * boost::math::cdf(student, -std::min(t, 1e6));
  return result;
}

}  // namespace condop::estimator
