// Densities on the unit square, for the examples.
#pragma once

#include <functional>

#include "densities/field.h"
#include "densities/marginals.h"

namespace condop::verification {

// On trapezoid nodes, rescaled to mass 1.
[[nodiscard]] inline densities::Field OnUnitSquare(
    const std::function<double(double x, double y)>& f) {
  const densities::Grid axis(densities::Axis::Trapezoid(0, 1, 33));
  return Normalised(densities::Tabulate(
      {axis, axis},
      [&](const Eigen::VectorXd& x, const Eigen::VectorXd& y) { return f(x[0], y[0]); }));
}

}  // namespace condop::verification
