// The inequalities behind approximation on the whole space, on any functions. Norms are L1.
#pragma once

#include <array>
#include <functional>

#include "operators/bounds.h"
#include "operators/truncation.h"

namespace condop::operators {

// Lemma C.1: sup |T_M f| <= M.
[[nodiscard]] Bound ClipRangeBound(const densities::Field& f, double level);
// Lemma C.1: |T_M f - T_M g| <= |f - g|.
[[nodiscard]] Bound ClipLipschitzBound(const densities::Field& f, const densities::Field& g,
                                       double level);
// |max(|f| - M, 0)|, which equals |f - T_M f|.
[[nodiscard]] double ClipResidual(const densities::Field& f, double level);

// |F(f) - F(g)| <= (2 / delta) |f - g|, for F = FlooredCondition.
[[nodiscard]] Bound FlooredBound(const densities::Field& f, const densities::Field& g, double delta,
                                 const densities::Box& box);

using Operator = std::function<densities::Field(const densities::Field&)>;

// Z o N o T_M o R of Definition 3.10.
struct FullSpaceOperator {
  double level;
  Window input;
  Window output;
  Operator network;  // From the nodes of `input` to those of `output`.

  [[nodiscard]] densities::Field operator()(const densities::Field& f) const;
};

// The proof of Theorem 3.11. With h = T_M p, Z zeroing outside the input box and O the output box,
// the error of approximating F is at most the sum of
//
//   |F(p) - F(h)|,   |F(h)| outside O,   |F(h) - F(Zh)| on O,   |F(Zh) - N(Zh)| on O.
struct ErrorSplit {
  std::array<double, 4> terms;
  Bound bound;
};

[[nodiscard]] ErrorSplit SplitError(const Operator& exact, const FullSpaceOperator& approximation,
                                    const densities::Field& p);

}  // namespace condop::operators
