// Pairs built to come close to equality, or to break a weakened statement. Random pairs rarely
// do either. Most lie on the unit square; s is +1 at one of 64 target nodes and -1 at the rest.
#pragma once

#include "verification/harness/cases.h"

namespace condop::verification {

// p = 1 and q = 1 + t s on one row, 1 - t s on the other. Lemma 4.1's ratio tends to 63/64.
[[nodiscard]] Case SpikePair(double t);

// The same with a spike a thousandth as wide as D, on [0, 1000] x [0, 10]. The ratio tends to
// 0.999, and R is so small that Corollary 4.5 is sharp too. V = 1000 and delta = 0.1 expose wrong
// powers.
[[nodiscard]] Case NarrowSpikePair(double t);

// Rows (delta a, delta a + t b), and the same swapped, for densities a and b with disjoint
// supports and delta = 1 - t/2. Lemma 4.3's ratio is delta / (delta + t).
[[nodiscard]] Case DisjointPair(double t);

// Spikes that grow by t between y nodes t apart, so that R tends to 1. Corollary 4.5's ratio
// tends to 63/64 of 2/3.
[[nodiscard]] Case HolderPair(double t);

// p = 1 and q = 1 - t on one row, 1 + t on the other: equality in Lemma B.1.
[[nodiscard]] Case ShiftPair(double t);

// p = q = |y| (1 + sign(y) cos(pi x) / 2) on [0, 1] x [-1, 1], with nodes at y = -t and t.
// It is continuous, but its conditional jumps by 1 across y = 0.
[[nodiscard]] Case VanishingMarginal(double t);

// That p, and for q its rows at -t and t swapped: they are O(t) apart, and their kernels are not.
[[nodiscard]] Case SwappedRows(double t);

// p = q = 1 + sign(y) cos(pi x) / 2, halved, on the same nodes: bounded, but not Hoelder in y.
[[nodiscard]] Case JumpingRows(double t);

}  // namespace condop::verification
