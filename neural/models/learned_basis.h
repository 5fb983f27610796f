// The neural operator of Definitions 3.1 to 3.4 with learned encoding and decoding functions:
//
//   L(f)(x) = f(x) + gelu(W f(x) + b + sum_m <T_m f, psi_m> phi_m(x)).
//
// Each layer's psi and phi are MLPs of x, so they exist at every resolution. The integral is
// the midpoint rule on the unit cube.
#pragma once

#include <cstdint>

#include "neural/compute.h"
#include "neural/model.h"

namespace condop::neural {

struct LearnedBasisOptions {
  int in_channels = 1;
  int out_channels = 1;
  int width = 32;
  int layers = 4;
  int functions = 32;  // M.
  int hidden = 32;     // In Q, psi and phi.
  int octaves = 3;     // Of the sinusoids of x that psi and phi see.

  CONDOP_SETTINGS(LearnedBasisOptions, in_channels, out_channels, width, layers, functions, hidden,
                  octaves)
};

[[nodiscard]] Model MakeLearnedBasis(const LearnedBasisOptions& options, int axes,
                                     std::uint64_t seed, const Compute& compute = {});

}  // namespace condop::neural
