#include "neural/models/graph_transformer.h"

#include <ATen/TensorOperators.h>

#include <cmath>

#include "base/error.h"
#include "neural/kernels/geometry.h"
#include "neural/layers/layers.h"

namespace condop::neural {
namespace {

using at::Tensor;

int Features(const GraphOptions& o, int dimension) { return 2 * o.octaves * dimension; }

struct Cloud {
  Cloud(const GraphOptions& o, const Tensor& tokens, int dimension, const Compute& compute)
      : phi(Rounded(Sinusoids(tokens.slice(-1, 0, dimension) * (2 / o.period), o.octaves)
                        .slice(-1, dimension),
                    compute)),
        weights(tokens.select(-1, -1)) {}

  Tensor phi;
  Tensor weights;
};

// Maps norm(u) and phi(x) to Q z, K z and V z, or to `parts` of them from the first.
// On phi, Q and K start equal, so that each head starts as a local kernel of its own width.
void Projections(const GraphOptions& o, const std::string& name, int dimension, int parts,
                 int located, Initialiser& initial) {
  const int features = Features(o, dimension);
  const int size = o.width / o.heads;
  initial.LayerNorm(name + ".norm", o.width);
  initial.Affine(name, o.width + features, std::int64_t{parts} * o.width);
  io::FloatArray weight = ToArray(initial.parameters().at(name + ".weight"));
  for (int head = 0; head < o.heads; ++head) {
    for (int f = 0; f < std::min(features, size); ++f) {
      const int octave = f / (2 * dimension);
      // Wide heads leave out the high frequencies, whose side lobes would be as high as their peak.
      const double reach = o.octaves * (head + 1.0) / o.heads;
      const double gain = std::pow(size, 0.25) * std::sqrt(2.0) *
                          std::exp2(-std::max(0.0, 2 * (octave + 1 - reach)));
      for (int part = 0; part < located; ++part) {
        weight.values[(o.width + f) * parts * o.width + part * o.width + head * size + f] +=
            static_cast<float>(gain);
      }
    }
  }
  initial.parameters().at(name + ".weight").detach().copy_(ToTensor(weight));
}

std::vector<Tensor> Project(const Parameters& w, const std::string& name, const Tensor& u,
                            const Cloud& cloud) {
  return Affine(w, name, Append(LayerNorm(w, name + ".norm", u), cloud.phi)).split(u.size(-1), -1);
}

void Pointwise(const GraphOptions& o, const std::string& name, int dimension,
               Initialiser& initial) {
  initial.LayerNorm(name + ".norm", o.width);
  initial.Mlp(name, o.width + Features(o, dimension), o.hidden, o.width);
}

Tensor Pointwise(const Parameters& w, const std::string& name, const Tensor& u, const Tensor& phi) {
  return u + Mlp(w, name, Append(LayerNorm(w, name + ".norm", u), phi));
}

Parameters Initial(const GraphOptions& o, std::uint64_t seed, const Compute& compute) {
  Initialiser initial(seed, compute);
  // The values get a map of their own, or the many sinusoids would drown them.
  initial.Affine("lifting.place", Features(o, o.dimension), o.width);
  if (const int values = o.in_channels - o.dimension - 1; values > 0)
    initial.Affine("lifting.values", values, o.width);
  for (int layer = 0; layer < o.layers; ++layer) {
    const std::string name = fmt::format("layer{}", layer);
    Projections(o, name + ".in", o.dimension, 3, 2, initial);
    initial.Affine(name + ".out", o.width, o.width);
    Pointwise(o, name + ".perceptron", o.dimension, initial);
  }
  if (o.query_dimension > 0) {
    const bool cross = o.form == ProductForm::kCross;
    initial.Mlp("query", Features(o, o.query_dimension), o.hidden, o.width);
    // In the order (K, V, Q) and (Q, V, K), so that each form takes the first few.
    Projections(o, "product.input", o.dimension, cross ? 2 : 3, 1, initial);
    Projections(o, "product.query", o.query_dimension,
                cross                               ? 1
                : o.form == ProductForm::kFiberwise ? 2
                                                    : 3,
                1, initial);
    initial.Affine("product.out", o.width, o.width);
    for (int layer = 0; layer < o.readout_layers; ++layer)
      Pointwise(o, fmt::format("readout{}", layer), o.query_dimension, initial);
  }
  initial.Affine("projection", o.width, o.out_channels);
  return initial.parameters();
}

Tensor Answer(const GraphOptions& o, const Parameters& w, const Tensor& u, const Cloud& input,
              const Cloud& query) {
  const Tensor b = Mlp(w, "query", query.phi);
  std::vector<Tensor> own = Project(w, "product.input", u, input);
  std::vector<Tensor> asked = Project(w, "product.query", b, query);
  own.resize(3);
  asked.resize(3);
  // In the cross form a query's fiber is constant, so it always pools early.
  const bool pooled = o.pool_early || o.form == ProductForm::kCross;
  Tensor z = Affine(w, "product.out",
                    AttendProduct(o.form, {own[2], own[0], own[1], input.weights},
                                  {asked[0], asked[2], asked[1], query.weights}, o.heads, pooled));
  const Tensor a = (input.weights / input.weights.sum(-1, true)).to(u.scalar_type()).unsqueeze(1);
  z = z + (pooled ? b : b.unsqueeze(2));
  if (o.form != ProductForm::kCross) z = z + (pooled ? a.bmm(u) : u.unsqueeze(1));
  for (int layer = 0; layer < o.readout_layers; ++layer)
    z = Pointwise(w, fmt::format("readout{}", layer), z,
                  pooled ? query.phi : query.phi.unsqueeze(2));
  return pooled ? z : (z * a.unsqueeze(-1)).sum(2);
}

}  // namespace

Model MakeGraphTransformer(const GraphOptions& o, std::uint64_t seed, const Compute& compute) {
  RequireWithin("dimension", o.dimension, 1, std::min(16, o.in_channels - 1));
  RequireWithin("query_dimension", o.query_dimension, 0, 16);
  RequireWithin("width", o.width, 1, 4096);
  RequireWithin("layers", o.layers, 0, 256);
  RequireWithin("hidden", o.hidden, 1, 16384);
  RequireWithin("octaves", o.octaves, 1, 16);
  RequireWithin("readout_layers", o.readout_layers, 0, 256);
  CheckHeads(o.heads, o.width);
  Require(o.period > 0, "period must be positive");
  const Parameters w = Initial(o, seed, compute);

  const auto forward = [=](const Tensor& tokens, const Tensor& queries) {
    (void)kernels::GridOf(1, o.in_channels, tokens.sizes().vec());
    const Cloud input(o, tokens, o.dimension, compute);
    Tensor u = Affine(w, "lifting.place", input.phi);
    if (o.in_channels > o.dimension + 1)
      u = u + Affine(w, "lifting.values", Rounded(tokens.slice(-1, o.dimension, -1), compute));
    for (int layer = 0; layer < o.layers; ++layer) {
      const std::string name = fmt::format("layer{}", layer);
      const std::vector<Tensor> qkv = Project(w, name + ".in", u, input);
      u = u + Affine(w, name + ".out", Attend(qkv[0], qkv[1], qkv[2], input.weights, o.heads));
      u = Pointwise(w, name + ".perceptron", u, input.phi);
    }
    Tensor weights = input.weights;
    if (o.query_dimension > 0) {
      Require(queries.defined() && queries.dim() == 3 && queries.size(0) == tokens.size(0) &&
                  queries.size(2) == o.query_dimension + 1,
              "the operator takes queries of {} coordinates and a weight", o.query_dimension);
      const Cloud query(o, queries, o.query_dimension, compute);
      u = Answer(o, w, u, input, query);
      weights = query.weights;
    }
    return Affine(w, "projection", u).to(tokens.scalar_type()) * (weights > 0).unsqueeze(-1);
  };
  return {o, w, forward};
}

}  // namespace condop::neural
