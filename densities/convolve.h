// Separable linear maps of non-negative functions, in logarithms so that no tail underflows.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace condop::densities {

// `logs` is a tensor in C order, and log_kernels[a] is [old node, new node] for its axis a.
// Returns the new tensor, in O(old nodes) time for each new value and each axis.
[[nodiscard]] Eigen::ArrayXd LogConvolve(Eigen::ArrayXd logs,
                                         const std::vector<Eigen::ArrayXXd>& log_kernels);

}  // namespace condop::densities
