#include "neural/models/learned_basis.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/gelu.h>

#include <cmath>

#include "base/error.h"
#include "neural/kernels/geometry.h"
#include "neural/layers/layers.h"

namespace condop::neural {

Model MakeLearnedBasis(const LearnedBasisOptions& o, int axes, std::uint64_t seed,
                       const Compute& compute) {
  RequireWithin("width", o.width, 1, 4096);
  RequireWithin("layers", o.layers, 1, 256);
  RequireWithin("functions", o.functions, 1, 4096);
  RequireWithin("hidden", o.hidden, 1, 16384);
  RequireWithin("octaves", o.octaves, 0, 16);
  Initialiser initial(seed, compute);
  initial.Affine("lifting", o.in_channels + axes, o.width);
  for (int layer = 0; layer < o.layers; ++layer) {
    const std::string name = fmt::format("layer{}", layer);
    initial.Affine(name, o.width, o.width);
    initial.Uniform(name + ".mix", {o.functions, o.width, o.width}, 1 / std::sqrt(o.width));
    for (const char* role : {".encoding", ".decoding"}) {
      // Larger than usual, so that the functions start with a norm near 1, as a basis has.
      initial.Affine(name + role + ".hidden", axes * (1 + 2L * o.octaves), o.hidden, 3);
      initial.Affine(name + role, o.hidden, o.functions, 2);
    }
  }
  initial.Mlp("projection", o.width + axes, o.hidden, o.out_channels);

  const auto forward = [=, weights = initial.parameters()](const at::Tensor& input,
                                                           const at::Tensor&) {
    const auto grid = kernels::GridOf(axes, o.in_channels, input.sizes().vec());
    const at::Tensor x = Midpoints(grid, input);
    const at::Tensor features = Rounded(Sinusoids(x, o.octaves), compute);
    // [points, batch, width], which makes each integral one wide matrix product.
    at::Tensor f = Rounded(input, compute).flatten(1, -2).transpose(0, 1);
    f = Affine(weights, "lifting", Append(f, x.unsqueeze(1)));
    for (int layer = 0; layer < o.layers; ++layer) {
      const std::string name = fmt::format("layer{}", layer);
      const at::Tensor psi = Mlp(weights, name + ".encoding", features) / x.size(0);
      const at::Tensor phi = Mlp(weights, name + ".decoding", features);
      const at::Tensor mixed = Product(Product(psi.t(), f.flatten(1)).unflatten(1, {-1, o.width}),
                                       weights.at(name + ".mix").to(f.scalar_type()));
      f = f + at::gelu(Affine(weights, name, f) + Product(phi, mixed.flatten(1)).view_as(f));
    }
    f = Mlp(weights, "projection", Append(f, x.unsqueeze(1)));
    return f.transpose(0, 1).unflatten(1, grid).to(input.scalar_type());
  };
  return {o, initial.parameters(), forward};
}

}  // namespace condop::neural
