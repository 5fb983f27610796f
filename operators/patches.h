// Patch tokens (appendix E of the graph paper). The grid is cut into equal boxes of nodes, and box
// i becomes the token (c_i, B h_i), weighted by its volume. c_i is its centre, and h_i lists its
// samples in C order. B is the identity for continuous functions; for rough ones its rows are test
// functions times quadrature weights.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "densities/grid.h"
#include "operators/graph_measure.h"

namespace condop::operators {

class Patches {
 public:
  // `side` nodes along each axis, which it must divide. An empty B is the identity.
  Patches(densities::Grid grid, Eigen::Index side, Eigen::MatrixXd b = {});

  // `values` is [channels, nodes]. A token lists each row of B with all its channels.
  [[nodiscard]] GraphMeasure Tokens(const Eigen::MatrixXd& values) const;

  // h_i = (B' B)^-1 B' y_i, for tokens in any order. Refuses a B without full column rank.
  [[nodiscard]] Eigen::MatrixXd Values(const GraphMeasure& tokens) const;

 private:
  densities::Grid grid_;
  std::vector<std::vector<Eigen::Index>> members_;
  Eigen::MatrixXd centres_;
  Eigen::ArrayXd volumes_;
  Eigen::MatrixXd b_;
};

}  // namespace condop::operators
