// Attention on a product of measures (appendix G.6 of the graph paper). A token is a pair (u_i,
// b_j) from the input measure mu and the query measure nu, and Q = [Qu Qb], and likewise K and V.
//
//   full        attends over mu x nu.
//   fiberwise   attends over mu x delta(b_j), for each query alone.
//   cross       is either of them with Qu = Kb = Vb = 0: ordinary cross-attention.
//
// A score is a sum of terms that each involve two tokens, so its exponential is a product. With
// E = exp(Qu u . Ku u') and F = exp(Qb b . Ku u'), the mean over mu is
//
//   sum_k a_k E_ik F_jk Vu u_k / sum_k a_k E_ik F_jk,
//
// which takes N^2 + N M exponentials in place of M N^2. Pooled over i, its products cost M N^2
// for each head and not for each channel. The full form adds the same mean over nu.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

#include "io/json.h"

namespace condop::neural {

enum class ProductForm : std::uint8_t { kFull, kFiberwise, kCross };

NLOHMANN_JSON_SERIALIZE_ENUM(ProductForm, {{ProductForm::kFull, "full"},
                                           {ProductForm::kFiberwise, "fiberwise"},
                                           {ProductForm::kCross, "cross"}})

// One factor's share of Q z, K z and V z, each [batch, count, width], and its weights, [batch,
// count].
struct Factor {
  at::Tensor q;
  at::Tensor k;
  at::Tensor v;
  at::Tensor weights;
};

// Gives [batch, M, N, width], or if `pooled` its mean over mu, [batch, M, width]. Shares that a
// form does not use may be undefined. But for the cross form, memory is quadratic in N, and arrays
// of over 2^30 values are refused.
[[nodiscard]] at::Tensor AttendProduct(ProductForm form, const Factor& input, const Factor& query,
                                       int heads, bool pooled);

}  // namespace condop::neural
