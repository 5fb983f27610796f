// The units of a model that was trained on a user's own data. Its file keeps them as its domain.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "io/arrays/safetensors.h"
#include "io/json.h"

namespace condop::kernels {

// A model sees (value - shift) / scale, channel by channel. Arrays here are [channels, points].
struct Units {
  std::vector<double> shift;
  std::vector<double> scale;

  CONDOP_SETTINGS(Units, shift, scale)

  // Refuses another number of channels.
  [[nodiscard]] Eigen::MatrixXd Standard(const Eigen::ArrayXXd& values) const;
  [[nodiscard]] Eigen::ArrayXXd Restore(const io::FloatArray& array) const;
};

// Of functions on a grid.
struct Layout {
  bool channels = false;  // Whether the files have an axis of channels.
  Units inputs;
  Units outputs;
  Units vectors;

  CONDOP_SETTINGS(Layout, channels, inputs, outputs, vectors)
};

}  // namespace condop::kernels
