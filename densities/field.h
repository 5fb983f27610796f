// Functions on a grid over D x E, where D holds the target x and E the given y.
#pragma once

#include <Eigen/Core>
#include <functional>

#include "densities/grid.h"

namespace condop::densities {

struct Domain {
  Grid target;
  Grid given;

  bool operator==(const Domain&) const = default;
};

// A joint density, a kernel or any other function. Column j is f(., y_j).
struct Field {
  Domain domain;
  Eigen::ArrayXXd values;
};

// The logarithm of a non-negative function, for tails that underflow. -inf stands for 0.
struct LogField {
  Domain domain;
  Eigen::ArrayXXd values;
};

using Function = std::function<double(const Eigen::VectorXd& x, const Eigen::VectorXd& y)>;

[[nodiscard]] Field Tabulate(const Domain& domain, const Function& function);

// By the standard library, whose functions are specified at 0, subnormals and infinity.
[[nodiscard]] Eigen::ArrayXd ExactExp(Eigen::ArrayXd values);
[[nodiscard]] Eigen::ArrayXd ExactLog(Eigen::ArrayXd values);
[[nodiscard]] Field Exp(LogField field);
[[nodiscard]] LogField Log(Field field);

// Refuses fields on different grids.
[[nodiscard]] Field operator-(const Field& f, const Field& g);

// Refuses values that do not have a row for each target node and a column for each given node.
void CheckShape(const Domain& domain, const Eigen::ArrayXXd& values);

// log sum_i w_i exp(z_i), without overflow or underflow.
[[nodiscard]] double LogSumExp(const Eigen::Ref<const Eigen::ArrayXd>& z,
                               const Eigen::ArrayXd& weights);

}  // namespace condop::densities
