// The transformer neural operator (TNO): an affine lift of (f(x), x), then layers
//
//   f <- norm(f + attention(f)),   f <- norm(f + MLP(f)),
//
// and an affine readout. Attention is an integral, so each point counts with its quadrature weight.
//
// In the patched form the tokens are boxes. Each holds the first cosine coefficients of f inside
// it, and gives back those of the output, so this form too runs at any resolution.
// It may stand between two pointwise MLPs, as Q(R(f), TNO(R(f))).
#pragma once

#include <cstdint>
#include <vector>

#include "neural/compute.h"
#include "neural/model.h"

namespace condop::neural {

// The defaults are the conditioning paper's: 1,590,401 parameters on two axes.
struct TransformerOptions {
  int in_channels = 1;
  int out_channels = 1;
  int width = 128;
  int layers = 12;
  int heads = 8;
  int hidden = 256;
  double extent = 1;  // A grid's nodes span [-extent, extent], with the trapezoid rule.
  int octaves = 0;    // Of sinusoids of x / extent, beside x itself.
  int patches = 0;    // Along each axis. 0 makes every point a token.
  int patch_modes = 4;
  int pointwise_hidden = 0;  // The hidden size of R and Q. 0 leaves them out.
  int pointwise_width = 2;   // The channels between them.

  CONDOP_SETTINGS(TransformerOptions, in_channels, out_channels, width, layers, heads, hidden,
                  extent, octaves, patches, patch_modes, pointwise_hidden, pointwise_width)
};

[[nodiscard]] Model MakeTransformer(const TransformerOptions& options, int axes, std::uint64_t seed,
                                    const Compute& compute = {});

// The same network on any tokens. `values` is [batch, count, channels], `points` is [count, axes]
// and `weights` is [count].
[[nodiscard]] at::Tensor TransformTokens(const TransformerOptions& options,
                                         const Parameters& parameters, const at::Tensor& values,
                                         const at::Tensor& points, const at::Tensor& weights);

}  // namespace condop::neural
