// The analysis step of an ensemble filter: members of p(x) in, members of p(x | observations) out.
// It is a serial transport filter, with the shipped operator for each density. For each h in turn,
//
//   h' = G^-1(F(h)),    r' = F_r^-1(F_r(r | h) | h'),
//
// where F is the CDF of h, G that of its posterior, and r each principal component of the state's
// residuals from its regression on h. docs/guide/filter.md has the method and its accuracy.
#pragma once

#include <Eigen/Core>
#include <span>

#include "base/random.h"
#include "estimator/assimilation/observation.h"

namespace condop::estimator {

inline constexpr int kMinMembers = 10;
inline constexpr int kMaxMembers = 1'000'000;
inline constexpr int kMaxCoordinates = 1000;  // And as many observations.

using Ensemble = Eigen::MatrixXd;  // [member, coordinate].

// The observations' noises are independent. With no observation, the forecast is returned as it is.
// Bad input is refused with std::invalid_argument.
[[nodiscard]] Ensemble Assimilate(const Ensemble& forecast,
                                  std::span<const Observation> observations, Random& random);

}  // namespace condop::estimator
