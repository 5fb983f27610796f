// Pointwise confidence bands, by the half-sample bootstrap. For a summary t of the conditional,
//
//   t +- c z sqrt(mean_b (t_b - t)^2),
//
// where each t_b comes from a random half of the rows, z is the normal quantile, and c allows for
// bias. Drawing with replacement would not do: the operator would take the repeated rows for
// structure.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "estimator/conditional_density.h"

namespace condop::estimator {

// The bands at one value of the givens.
class Band {
 public:
  [[nodiscard]] operators::Interval Quantile(double probability) const;
  [[nodiscard]] operators::Interval Pdf(double x) const;
  [[nodiscard]] operators::Interval Mass(double x) const;

 private:
  friend class Bands;
  using Summary = std::function<double(const operators::Univariate&)>;

  Band(operators::Univariate centre, double z) : centre_(std::move(centre)), z_(z) {}

  [[nodiscard]] operators::Interval Around(const Summary& summary) const;

  operators::Univariate centre_;
  double z_;
  std::vector<operators::Univariate> halves_;
};

class Bands {
 public:
  // `whole` was fitted by `fit` to these canonical samples, and outlives the bands.
  // It takes the time of about `splits` fits, and needs twice the rows of one.
  Bands(const Conditional& whole, const Samples& samples, const Fitter& fit, int splits = 32,
        const ProgressReport& progress = {});
  // Likewise, for a density that was fitted to these samples with these options. The
  // learners get 8 splits.
  Bands(const ConditionalDensity& density, Samples samples, const Options& options);

  // Each band covers the true value with about this probability.
  [[nodiscard]] Band At(const Point& given, double probability) const;

 private:
  const Conditional* whole_;
  double widening_;
  std::vector<std::shared_ptr<const Conditional>> halves_;
};

}  // namespace condop::estimator
