// What the models are built from. Weights are found by name, and are rounded to the precision of
// the tensor that they act on. Channels come last.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/random.h"
#include "neural/compute.h"
#include "neural/parameters.h"

namespace condop::neural {

// Draws a model's first weights, as PyTorch does for the same layers.
class Initialiser {
 public:
  Initialiser(std::uint64_t seed, const Compute& compute);

  // On (-bound, bound). Refuses to pass 1e9 weights in all.
  void Uniform(const std::string& name, std::vector<std::int64_t> shape, double bound);
  // NAME.weight [in, out] and NAME.bias [out].
  void Affine(const std::string& name, std::int64_t in, std::int64_t out, double gain = 1);
  // NAME.hidden, unless `hidden` is 0, then NAME.
  void Mlp(const std::string& name, std::int64_t in, std::int64_t hidden, std::int64_t out);
  void LayerNorm(const std::string& name, std::int64_t width);

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }

 private:
  Random random_;
  c10::Device device_;
  double count_ = 0;
  Parameters parameters_;
};

// In float32 on the CPU these run the project's kernels, which have first derivatives only, unless
// they are told to be `plain`. Product's factors have the same leading axes.
[[nodiscard]] at::Tensor Product(const at::Tensor& a, const at::Tensor& b);
[[nodiscard]] at::Tensor Affine(const Parameters& weights, const std::string& name,
                                const at::Tensor& f, bool plain = false);
[[nodiscard]] at::Tensor Mlp(const Parameters& weights, const std::string& name,
                             const at::Tensor& f, bool plain = false);
[[nodiscard]] at::Tensor LayerNorm(const Parameters& weights, const std::string& name,
                                   const at::Tensor& f);

// Attention as an integral against the measure sum_j a_j delta_j. In each head,
//
//   out_i = sum_j softmax_j(<q_i, k_j> / sqrt(d) + log a_j) v_j.
//
// Tokens are [batch, count, width], and the weights a are [batch or 1, count]; a weight of 0 hides
// its token. Scores are formed a block at a time, so memory is linear in the counts.
[[nodiscard]] at::Tensor Attend(const at::Tensor& queries, const at::Tensor& keys,
                                const at::Tensor& values, const at::Tensor& weights, int heads);

// Refuses a number of heads that does not divide the width.
void CheckHeads(int heads, int width);

// Appends channels that the whole batch shares, or that all points do. `more` broadcasts.
[[nodiscard]] at::Tensor Append(const at::Tensor& f, const at::Tensor& more);

// The points x, then cos(pi k x) and sin(pi k x) for k = 1, 2, 4, ... in `octaves` steps.
[[nodiscard]] at::Tensor Sinusoids(const at::Tensor& points, int octaves);

// The midpoints of a grid on the unit cube, as [points, axes], beside `like`.
[[nodiscard]] at::Tensor Midpoints(const std::vector<std::int64_t>& grid, const at::Tensor& like);

// In the precision of the model's arithmetic.
[[nodiscard]] at::Tensor Rounded(const at::Tensor& f, const Compute& compute);

}  // namespace condop::neural
