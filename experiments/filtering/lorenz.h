// A twin experiment on Lorenz-63, with sigma = 10, rho = 28 and beta = 8/3. Each cycle takes two
// Runge-Kutta steps of 0.05, and then observes all three coordinates with noise of variance 4.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <functional>

#include "base/random.h"

namespace condop::experiments {

inline constexpr double kLorenzNoise = 2;
inline constexpr double kCycleTime = 0.1;

// Changes [member, coordinate] from a forecast to an analysis, and returns the analysis mean. It
// may keep state between cycles.
using Analysis = std::function<Eigen::RowVector3d(Eigen::MatrixXd& members,
                                                  const Eigen::RowVector3d& observed, Random&)>;

// A row for each cycle after the spin-up.
struct Tracks {
  Eigen::MatrixX3d truth;
  Eigen::MatrixX3d observed;
  Eigen::MatrixX3d estimate;
  double seconds = 0;  // Of one cycle, on average.

  // Each cycle's root mean square error over the coordinates.
  [[nodiscard]] Eigen::ArrayXd Errors() const;
  // Whether, for 20 cycles on average, the estimate was worse than the observations' noise.
  [[nodiscard]] bool Lost() const;
};

// The seed alone decides the truth and its observations.
[[nodiscard]] Tracks RunLorenz(const Analysis& analysis, int members, int cycles,
                               std::uint64_t seed);

}  // namespace condop::experiments
