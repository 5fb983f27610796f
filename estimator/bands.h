// Pointwise confidence bands, by the half-sample bootstrap. For a summary t of the conditional,
//
//   t +- z sqrt(s^2 + (R s^2 + b^2) / 2),    s^2 = mean_b (t_b - t)^2,
//
// where each t_b comes from a random half of the rows, and z is the normal quantile. Halves share
// much of the whole's bias, so that is measured on the rows that they left out, as
// evaluation/half_errors.h says. Where it lies is not known: half is taken to follow the spread, by
// its ratio R, and half to be everywhere alike, as b. Drawing with replacement would not do: a fit
// would take the repeated rows for structure.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "estimator/conditional_density.h"
#include "estimator/evaluation/half_errors.h"
#include "estimator/sampling/units.h"

namespace condop::estimator {

// The bands at one value of the givens.
class Band {
 public:
  [[nodiscard]] operators::Interval Mean() const;
  [[nodiscard]] operators::Interval Quantile(double probability) const;
  [[nodiscard]] operators::Interval Pdf(double x) const;
  [[nodiscard]] operators::Interval Mass(double x) const;

 private:
  friend class Bands;
  using Summary = std::function<double(const operators::Univariate&)>;

  Band(operators::Univariate centre, double z, const Biases& biases)
      : centre_(std::move(centre)),
        z_(z),
        cdf_(biases[0]),
        density_(biases[1]),
        masses_(biases[2]) {}

  // `unit` is how far the summary moves with a bias of size 1.
  [[nodiscard]] operators::Interval Around(Bias bias, double unit, const Summary& summary) const;
  [[nodiscard]] operators::Interval Supported(operators::Interval band) const;

  operators::Univariate centre_;
  double z_;
  Bias cdf_;
  Bias density_;
  Bias masses_;
  std::vector<operators::Univariate> halves_;
};

class Bands {
 public:
  // `whole` was fitted by `fit` to these canonical samples, and outlives the bands. Halves are made
  // of whole units. It takes the time of about `splits` fits and of an answer for each row, and
  // needs twice the rows of one fit.
  Bands(const Conditional& whole, const Samples& samples, const Fitter& fit, int splits = 32,
        const ProgressReport& progress = {}, const Units& units = {});
  // Likewise, for a density that was fitted to these samples with these options. Tables of over
  // 20,000 rows get 16 splits, and the learners 8. Neighbours stay together if they depend on each
  // other.
  Bands(const ConditionalDensity& density, Samples samples, const Options& options);
  // Likewise, from prepared samples.
  Bands(const ConditionalDensity& density, const Samples& samples, const Options& options,
        const Units& units);

  // Each band covers the true value with about this probability.
  [[nodiscard]] Band At(const Point& given, double probability) const;

 private:
  const Conditional* whole_;
  Biases biases_;
  std::vector<std::shared_ptr<const Conditional>> halves_;
};

}  // namespace condop::estimator
