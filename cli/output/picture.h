// The figure of a conditional: its density maps, and beside them its slices at chosen given values.
#pragma once

#include <string>
#include <vector>

#include "estimator/density_map.h"
#include "io/plot/figure.h"

namespace condop::cli {

struct Slice {
  std::string label;
  std::size_t map;  // The one that it crosses, if that is drawn,
  double given;     // and where.
  estimator::Answer answer;
};

struct Picture {
  std::vector<estimator::DensityMap> maps;  // At least one. They differ in what runs or is held.
  std::vector<Slice> slices;
  std::vector<std::pair<std::string, double>> importance;  // Of many givens.
};

// With the digits that tell values on the scale apart.
[[nodiscard]] std::string Label(const plot::Scale& scale, double value);

[[nodiscard]] std::vector<plot::Panel> Panels(const Picture& picture);

}  // namespace condop::cli
