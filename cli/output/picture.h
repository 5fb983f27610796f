// The figure of a conditional: its density over both axes with quantile curves and the samples,
// and beside that its slices at chosen given values.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "estimator/bands.h"
#include "io/plot/figure.h"
#include "operators/univariate.h"

namespace condop::cli {

struct Slice {
  std::string label;
  double given;  // NaN if it does not cross this picture.
  operators::Univariate distribution;
  bool extrapolated = false;
  std::optional<estimator::Band> band;
};

struct Picture {
  plot::Scale target;
  plot::Scale given;
  // Empty where nothing supports an answer.
  std::function<std::optional<operators::Univariate>(double given)> conditional;
  std::vector<double> quantiles;
  std::vector<Slice> slices;
  std::string held;                  // The value of a second given, as in ", B = 2".
  std::vector<plot::Point> samples;  // Some of the rows, as (given, target).
  std::size_t rows = 0;

  // With the digits that tell values on the given's scale apart.
  [[nodiscard]] std::string Label(double value) const;
};

// Shows all the values, unless a few would squeeze the rest into a corner.
[[nodiscard]] plot::Scale ScaleOf(std::string label, std::vector<double> values);

// The pictures differ in what is held. Their slices are drawn once, together.
[[nodiscard]] std::vector<plot::Panel> Panels(const std::vector<Picture>& pictures);

}  // namespace condop::cli
