// Marginals, and the sets of densities on which conditioning is stable (sections 2 to 4 of the
// conditioning paper). With m_p(y) the integral of p(x, y) over x:
//
//   X_delta = { p >= 0 : mass 1, and m_p >= delta on all of E },
//   X_+     = the union of X_delta over delta > 0,
//   U_delta = { p >= 0 : mass 1, and m_p >= delta on a box B }     (equation 10).
//
// All integrals use the grid's own weights.
#pragma once

#include <Eigen/Core>

#include "densities/field.h"

namespace condop::densities {

// m_p at the given nodes.
[[nodiscard]] Eigen::ArrayXd GivenMarginal(const Field& joint);
[[nodiscard]] Eigen::ArrayXd LogGivenMarginal(const LogField& joint);
// The integral over y, at the target nodes.
[[nodiscard]] Eigen::ArrayXd TargetMarginal(const Field& joint);

[[nodiscard]] double Mass(const Field& joint);
[[nodiscard]] double LogMass(const LogField& joint);
// Divides by the mass, which must be positive.
[[nodiscard]] Field Normalised(Field joint);

// Closed, with one entry for each axis.
struct Box {
  Eigen::VectorXd lower;
  Eigen::VectorXd upper;

  // 1 at the nodes inside and 0 at the others. Refuses a box that holds no node.
  [[nodiscard]] Eigen::ArrayXd Indicator(const Grid& grid) const;
};

// The measured delta: the least marginal, on E or on B.
[[nodiscard]] double Delta(const Field& joint);
[[nodiscard]] double Delta(const Field& joint, const Box& box);

inline constexpr double kMassTolerance = 1e-6;

// Finite and not negative, with mass 1 to within `tolerance`.
[[nodiscard]] bool IsDensity(const Field& joint, double tolerance = kMassTolerance);
[[nodiscard]] bool InXDelta(const Field& joint, double delta, double tolerance = kMassTolerance);
[[nodiscard]] bool InXPlus(const Field& joint, double tolerance = kMassTolerance);
// The joint counts as zero outside its grid.
[[nodiscard]] bool InUDelta(const Field& joint, double delta, const Box& box,
                            double tolerance = kMassTolerance);

}  // namespace condop::densities
