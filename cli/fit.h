// The conditional density of the user's data, with notes on what was assumed.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "cli/data.h"
#include "estimator/bands.h"
#include "estimator/conditional_density.h"

namespace condop::cli {

[[nodiscard]] inline bool Missing(const estimator::Point& given) {
  return std::isnan(given[0]) || std::isnan(given[1]);
}

class Fit {
 public:
  explicit Fit(Data rows, std::optional<double> band_probability = {});
  Fit(const Fit&) = delete;
  Fit& operator=(const Fit&) = delete;

  // ok, extrapolated or missing.
  [[nodiscard]] std::string_view Status(const estimator::Point& given) const;
  [[nodiscard]] std::optional<estimator::Band> BandAt(const estimator::Point& given) const;
  // How the target and the weights were read, as a sentence without its full stop.
  [[nodiscard]] std::string Reading() const;

  // Whether a row's value lies within one bandwidth of `value`, or has that level.
  [[nodiscard]] bool Near(std::size_t row, int axis, double value) const;
  [[nodiscard]] std::int64_t RowsNear(const estimator::Point& given) const;

  const Data data;
  const estimator::ConditionalDensity density;

 private:
  double band_probability_;
  std::optional<estimator::Bands> bands_;
};

}  // namespace condop::cli
