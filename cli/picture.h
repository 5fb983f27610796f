// The figure of a conditional: its density over both axes with quantile curves and the samples,
// and beside that its slices at chosen given values.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/plot/figure.h"
#include "operators/univariate.h"

namespace condop::cli {

struct Slice {
  double given;
  operators::Univariate distribution;
  bool extrapolated = false;
};

struct Picture {
  plot::Scale target;
  plot::Scale given;
  // Empty where nothing supports an answer.
  std::function<std::optional<operators::Univariate>(double given)> conditional;
  std::vector<double> quantiles;
  std::vector<Slice> slices;
  std::span<const double> sample_targets;
  std::span<const double> sample_givens;
};

// Shows all the values, unless a few would squeeze the rest into a corner.
[[nodiscard]] plot::Scale ScaleOf(std::string label, std::vector<double> values);

[[nodiscard]] std::vector<plot::Panel> Panels(const Picture& picture);

}  // namespace condop::cli
