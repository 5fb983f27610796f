// The compact set of Corollary 3.9 on the unit square: the densities in X_delta whose Hoelder norm
// is at most R. Its members here are
//
//   p = 1 + t sum_kl c_kl cos(pi k x) cos(pi l y),   with c_00 = 0,
//
// where t is a share of the largest factor that keeps p in the set.
#pragma once

#include <Eigen/Core>

#include "base/random.h"
#include "densities/field.h"
#include "io/json.h"

namespace condop::experiments {

struct HolderBall {
  double alpha = 0.5;
  double radius = 6;
  double delta = 0.3;
  int nodes = 32;
  int frequencies = 16;  // On each axis.

  CONDOP_SETTINGS(HolderBall, alpha, radius, delta, nodes, frequencies)

  // Normal, falling as a random power of the frequency.
  [[nodiscard]] Eigen::MatrixXd Coefficients(Random& random) const;
  // A share of 1 puts the density on the set's boundary.
  [[nodiscard]] densities::Field Member(const Eigen::MatrixXd& coefficients, double share) const;
  // Most draws are near the boundary, where conditioning is hardest.
  [[nodiscard]] densities::Field Draw(Random& random) const;
};

[[nodiscard]] HolderBall ReadHolderBall(const io::Json& json);

}  // namespace condop::experiments
