// The function graph transformers of the graph paper's appendix J. A token is (x, u). Each layer
//
//   u <- u + attention(norm(u), phi(x)),   u <- u + MLP(norm(u), phi(x))
//
// leaves x and the token's weight alone, so a graph stays a graph (Definition 3). phi holds
// sinusoids of x, and attention is an integral against the weights (equation 21).
//
// The same-domain model reads its answer from u. The query model of Proposition 1 pairs the tokens
// with queries from any other domain, and applies one block of product_attention.h, MLPs
// and a mean over the input's measure.
#pragma once

#include <cstdint>

#include "neural/compute.h"
#include "neural/layers/product_attention.h"
#include "neural/model.h"

namespace condop::neural {

struct GraphOptions {
  int in_channels = 4;  // A token's coordinates, then its values, then its weight.
  int out_channels = 1;
  int dimension = 2;
  int query_dimension = 0;  // 0 makes the same-domain model.
  int width = 64;
  int layers = 7;
  int heads = 4;
  int hidden = 128;
  int octaves = 4;    // The sinusoids' frequencies are 1, 2, 4, ... over the period.
  double period = 2;  // 1 makes the unit cube a torus.
  ProductForm form = ProductForm::kFiberwise;
  int readout_layers = 2;
  // Takes the mean over the input before those layers and not after, which saves a factor N in
  // them.
  bool pool_early = true;

  CONDOP_SETTINGS(GraphOptions, in_channels, out_channels, dimension, query_dimension, width,
                  layers, heads, hidden, octaves, period, form, readout_layers, pool_early)
};

// The function is [batch, N, in_channels], and the vector holds the queries with their weights,
// [batch, M, query_dimension + 1]. Gives [batch, N or M, out_channels]. Clouds of different sizes
// are padded with tokens of weight 0, whose outputs are 0.
[[nodiscard]] Model MakeGraphTransformer(const GraphOptions& options, std::uint64_t seed,
                                         const Compute& compute = {});

}  // namespace condop::neural
