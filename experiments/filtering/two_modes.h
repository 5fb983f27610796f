// One analysis whose posterior has two modes. The prior is x ~ N(0.5, 2^2) and
// y = x^2 / 4 + N(0, 0.3^2), and |x| is observed as 2.5, with noise of 0.3.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <string>
#include <vector>

namespace condop::experiments {

struct Posterior {
  std::string method;
  Eigen::MatrixXd members;
  double distance = 0;  // Wasserstein-1, of x from its exact posterior.
};

// The prior's members, ours, and the Kalman filter's.
[[nodiscard]] std::vector<Posterior> TwoModes(int members, std::uint64_t seed);

}  // namespace condop::experiments
