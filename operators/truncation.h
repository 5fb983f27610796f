// The parts of a full-space operator Z o N o T_M o R (Definition 3.10): the clip, restriction to a
// box and extension by zero. The whole space is a grid outside which all functions vanish.
#pragma once

#include "densities/field.h"
#include "densities/marginals.h"

namespace condop::operators {

// T_M of Lemma C.1: each value clamped to [-M, M]. The equal form relu(z + M) - relu(z - M) - M
// would lose the tails to rounding.
[[nodiscard]] densities::Field Clip(densities::Field f, double level);

// A box in D x E.
struct Window {
  densities::Box target;
  densities::Box given;
};

// The nodes inside, with the weights that they had.
[[nodiscard]] densities::Field Restrict(const densities::Field& f, const Window& window);
[[nodiscard]] densities::Field RestrictGiven(const densities::Field& f, const densities::Box& box);

// Refuses a function whose nodes are not among those of `whole`.
[[nodiscard]] densities::Field ZeroExtend(const densities::Field& f,
                                          const densities::Domain& whole);

// Conditioning for functions that are not densities, as Corollary 3.12 needs it:
//
//   F(f) = f+ / max(m(f+), delta) for y in B, and 0 elsewhere.
//
// It equals G* on U_delta, and is (2 / delta)-Lipschitz in L1.
[[nodiscard]] densities::Field FlooredCondition(densities::Field f, double delta,
                                                const densities::Box& box);

}  // namespace condop::operators
