// Smoothing by a centred Gaussian chi of covariance `variance` times I, as in Proposition D.3 and
// Theorem 4.7. A density is its multilinear interpolant, and zero outside its grid.
//
// The integrals are in closed form. A sum over nodes would become the identity once the Gaussian
// is narrower than their spacing, and would hide what happens at the boundary. Results are
// logarithms, so they stay positive at any distance from the density's support.
#pragma once

#include "densities/field.h"

namespace condop::operators {

// p * chi, as printed. It tends to p / 2^c where c faces of the box meet.
[[nodiscard]] densities::LogField Convolve(const densities::Field& p, double variance);

// The repair, (p * chi) / (1 * chi) rescaled to mass 1. It lies in X_+ and tends to p uniformly.
// Its KernelCondition is the repaired form of Theorem 4.7.
[[nodiscard]] densities::LogField Mollify(const densities::Field& p, double variance);

// Theorem 4.7 as printed: (p * chi)(x, y) / (m_p * m_chi)(y), with m_chi integrated over all of
// R^m. On X_+ it tends to G*(p) / 2^c, where c faces of D meet.
[[nodiscard]] densities::LogField MollifiedCondition(const densities::Field& p, double variance);

// The other repair of Proposition D.3: (1 - share) p + share u, with u the uniform density.
[[nodiscard]] densities::Field MixWithUniform(densities::Field p, double share);

}  // namespace condop::operators
