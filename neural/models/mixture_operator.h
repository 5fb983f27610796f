// An operator from a measure in the plane to a Gaussian mixture, whose conditional has a closed
// form (densities/gaussian_mixture.h). The mixture's parts are its tokens. In each layer:
//
//   1. The parts attend to the points, with their log densities as scores, and pool polynomials
//      up to degree 4 of the points' coordinates in each part's own frame.
//   2. A network, shared by the layers, reads those moments and the parts' relative places.
//   3. It moves each part, by a free step, a pull towards the others, and a multiple of the step
//      that expectation-maximisation would take. All three are learned, and start at 0.
//
// A part is (log weight, mean x, mean y, log sd y, slope of x on y, log sd of x given y).
#pragma once

#include <cstdint>

#include "neural/compute.h"
#include "neural/model.h"

namespace condop::neural {

struct MixtureOptions {
  int in_channels = 3;  // x, y and a weight. The weights of a measure sum to 1.
  int out_channels = 6;
  int parts = 6;
  int layers = 12;
  int width = 96;
  double radius = 2.5;  // The parts start on this circle about 0.

  CONDOP_SETTINGS(MixtureOptions, in_channels, out_channels, parts, layers, width, radius)
};

// Maps [batch, points, 3] to the parts after each layer, [batch, layers, parts, 6].
[[nodiscard]] Model MakeMixtureOperator(const MixtureOptions& options, std::uint64_t seed,
                                        const Compute& compute = {});

// p(x | y) of parts [..., parts, 6], as [..., x, y], with both on `nodes`.
[[nodiscard]] at::Tensor MixtureKernel(const at::Tensor& parts, const at::Tensor& nodes);

// For each measure, from every layer's parts and the true ones, [batch, parts, 6]. The last layer
// answers for the conditional's relative L1 error on `nodes`, and the earlier ones for matching
// each true part in Kullback-Leibler divergence.
[[nodiscard]] at::Tensor MixtureLoss(const at::Tensor& layers, const at::Tensor& truth,
                                     const at::Tensor& nodes);

}  // namespace condop::neural
