// Multi-head attention on a weighted measure, forward and backward:
//
//   out_i = sum_j P_ij v_j,   P_ij = exp(<q_i, k_j> / sqrt(d) + log a_j - L_i),   sum_j P_ij = 1.
//
// Scores are formed for one tile of queries at a time, and only L is kept, so memory is linear.
#pragma once

#include <cstdint>

#include "neural/kernels/simd.h"

namespace condop::kernels {

// Each array is [batch * count, heads * size], with its own stride between rows.
struct Attention {
  std::int64_t batch;
  std::int64_t queries;
  std::int64_t keys;
  std::int64_t heads;
  std::int64_t size;  // d.
  MatrixView<const float> q;
  MatrixView<const float> k;
  MatrixView<const float> v;
  MatrixView<const float> log_weights;  // [batch, keys]. -inf hides a key.
};

// `out` is dense, and L is [batch, heads, queries].
void AttentionForward(const Attention& a, float* out, float* log_sums, const Simd& simd);

// From Forward's results and the gradient of `out`. All the gradients are dense.
void AttentionBackward(const Attention& a, const float* out, const float* log_sums,
                       const float* of_out, float* of_q, float* of_k, float* of_v,
                       const Simd& simd);

}  // namespace condop::kernels
