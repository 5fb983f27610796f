// The Wasserstein distance with Euclidean cost,
//
//   W_p(mu, nu)^p = min over couplings pi of sum_ij pi_ij |z_i - z'_j|^p,
//
// as a minimum-cost flow, by Boost.Graph's successive shortest paths. There is no entropic bias.
// The solver is given whole numbers, so W_p^p is right to 1e-11 of the largest cost.
#pragma once

#include "densities/measure.h"

namespace condop::densities {

// Time is cubic in the number of points. Refuses more than 2^20 pairs of them, and p under 1.
[[nodiscard]] double Wasserstein(const Measure& mu, const Measure& nu, double p = 1);

}  // namespace condop::densities
