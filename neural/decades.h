// First weights for an input p >= 0 that spans many orders of magnitude, such as a density.
//
// The unit gelu(b - s p) falls from gelu(b) to 0 as p passes about 1 / s. With the s evenly spaced
// in their logarithm, such units are a basis for smooth functions of log p. The usual first weights
// have s near 1, and gradient steps never take them far from there.
#pragma once

#include "neural/parameters.h"

namespace condop::neural {

// Gives that form, in the first channel, to seven eighths of the hidden units of the model's
// pointwise lifting MLP. Their s run from 3 to 10^decades. Refuses a model that has no such MLP.
void SpreadOverDecades(const Parameters& parameters, double decades);

}  // namespace condop::neural
