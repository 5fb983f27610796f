// Independent standard normal draws.
#pragma once

#include <Eigen/Core>

#include "base/random.h"

namespace condop::densities {

// They are drawn column by column.
[[nodiscard]] inline Eigen::MatrixXd Normals(Eigen::Index rows, Eigen::Index columns,
                                             Random& random) {
  Eigen::MatrixXd values(rows, columns);
  for (double& value : values.reshaped()) value = random.Normal();
  return values;
}

}  // namespace condop::densities
