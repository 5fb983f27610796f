#include "neural/layers/product_attention.h"

#include <ATen/TensorOperators.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "neural/layers/layers.h"

namespace condop::neural {
namespace {

using at::Tensor;

// E and F are scaled apart, so their product underflows if they peak at different tokens. Under
// this sum, the terms that were lost could matter, and a gradient's square of it could overflow.
constexpr double kLeastSum = 1e-15;

// The mean over `own`'s measure, for each pair of its token and one of `other`: [batch, M, N,
// width]. If `pooled`, the mean of that over N.
Tensor Fibers(const Factor& own, const Tensor& other, int heads, bool pooled) {
  const std::int64_t batch = own.q.size(0);
  const std::int64_t n = own.q.size(1);
  const std::int64_t m = other.size(1);
  const std::int64_t width = own.q.size(2);
  Require(batch * n * std::max(heads * n, m * (pooled ? heads : width)) <= 1 << 30,
          "product attention on {} by {} points is too large; the cross form has no such limit", n,
          m);
  const auto split = [&](const Tensor& t) {
    return t.to(at::promote_types(t.scalar_type(), at::kFloat))
        .unflatten(-1, {heads, -1})
        .transpose(1, 2);
  };
  const Tensor a = own.weights / own.weights.sum(-1, true);
  const Tensor keys = split(own.k).mT() / std::sqrt(static_cast<double>(width) / heads);
  const Tensor log_a = a.log().view({batch, 1, 1, n}) / 2;
  // Each holds half the weight, so that neither is scaled by a hidden token.
  const Tensor e = (Product(split(own.q), keys) + log_a).softmax(-1);
  const Tensor f = (Product(split(other), keys) + log_a).softmax(-1);
  const Tensor sums = Product(f, e.mT());
  const Tensor inverse = sums.clamp_min(kLeastSum).reciprocal();
  const Tensor v = split(own.v);

  Tensor out;
  if (pooled) {
    out = Product(Product(inverse * a.view({batch, 1, 1, n}), e) * f, v).transpose(1, 2).flatten(2);
  } else {
    const Tensor weighted =
        (f.mT().contiguous().unsqueeze(-1) * v.contiguous().unsqueeze(-2)).flatten(-2);
    out = (Product(e, weighted).unflatten(-1, {m, -1}).permute({0, 3, 2, 1, 4}) *
           inverse.permute({0, 2, 3, 1}).unsqueeze(-1))
              .flatten(3);
  }
  out = out.to(own.v.scalar_type());

  const Tensor lost = (sums.detach().amin({1, 3}) < kLeastSum).nonzero();
  if (lost.size(0) == 0) return out;
  const Tensor cases = lost.select(1, 0);
  const Tensor queries = lost.select(1, 1);
  const auto of = [&](const Tensor& t) { return t.index_select(0, cases); };
  Tensor direct = Attend(of(own.q) + other.index({cases, queries}).unsqueeze(1), of(own.k),
                         of(own.v), of(a), heads);
  if (pooled) direct = (direct * of(a).unsqueeze(-1)).sum(1).to(out.scalar_type());
  return out.index_put({cases, queries}, direct);
}

}  // namespace

Tensor AttendProduct(ProductForm form, const Factor& input, const Factor& query, int heads,
                     bool pooled) {
  if (form == ProductForm::kCross) {
    const Tensor out = Attend(query.q, input.k, input.v, input.weights, heads);
    return pooled ? out : out.unsqueeze(2).expand({-1, -1, input.k.size(1), -1});
  }
  const Tensor out = Fibers(input, query.q, heads, pooled);
  if (form == ProductForm::kFiberwise) return out + (pooled ? query.v : query.v.unsqueeze(2));
  const Tensor over_queries = Fibers(query, input.q, heads, false).transpose(1, 2);
  if (!pooled) return out + over_queries;
  const Tensor a = (input.weights / input.weights.sum(-1, true)).to(out.scalar_type());
  return out + (over_queries * a.unsqueeze(1).unsqueeze(-1)).sum(2);
}

}  // namespace condop::neural
