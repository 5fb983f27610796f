// The stability bounds of the conditioning paper, evaluated on a pair of densities.
// Write k_p for G*(p), V for |D|, |.| for the sup norm, eta for |p - q|, and
//
//   L(P) = (1 + V P / delta) / delta.
//
// delta and R are measured from the pair, with the grid's own weights, so every inequality holds
// on any grid up to rounding. None needs the mass to be 1. Those that divide by delta refuse a
// pair whose delta is 0. docs/papers/bounds.md has the derivations of the sharper forms.
#pragma once

#include <limits>

#include "densities/field.h"
#include "densities/marginals.h"

namespace condop::operators {

// The claim lhs <= rhs.
struct Bound {
  double lhs = 0;
  double rhs = 0;
  // How much of lhs may be floating-point error.
  double rounding = 0;
  // What lhs could not exceed even without the theorem.
  double trivial = std::numeric_limits<double>::infinity();

  // (lhs - rounding) / rhs: near 1 where the bound is tight, and over 1 where it fails.
  [[nodiscard]] double Ratio() const;
  [[nodiscard]] bool Holds() const { return Ratio() <= 1; }
  // True, but of no use: this happens when delta is tiny.
  [[nodiscard]] bool Empty() const { return rhs >= trivial; }
};

// The rounding allowance for sums and quotients of this size.
[[nodiscard]] constexpr double Rounding(double size) { return 1e-12 * size; }

// L(sup).
[[nodiscard]] double LipschitzConstant(double volume, double sup, double delta);

// Lemma 4.1: |k_p - k_q| <= L(min(|p|, |q|)) eta.
[[nodiscard]] Bound KernelBound(const densities::Field& p, const densities::Field& q);

// Its sharper form, at the node where it is tightest: with eta_j = max_i |p_ij - q_ij|,
//   |k_p - k_q|_ij <= eta_j (1 + (V - 2 w_i) k_p,ij) / m_q(j),  and likewise with p and q swapped.
[[nodiscard]] Bound SharpKernelBound(const densities::Field& p, const densities::Field& q);

// Corollary 4.2: |k_p - k_q| <= L(R) eta, with R = max(|p|, |q|).
[[nodiscard]] Bound BallBound(const densities::Field& p, const densities::Field& q);

// Lemma 4.3: the L1 norm of k_p - k_q over y in B is at most (2 / delta) |p - q|_1, with delta
// measured on B alone.
[[nodiscard]] Bound L1Bound(const densities::Field& p, const densities::Field& q,
                            const densities::Box& box);

// Its sharper form, at the y in B where it is tightest:
//   |k_p - k_q|_1 <= (|p - q|_1 + |m_p - m_q|) / max(m_p, m_q).
[[nodiscard]] Bound SharpL1Bound(const densities::Field& p, const densities::Field& q,
                                 const densities::Box& box);

// Lemma B.1, the step that makes X_delta closed: |m_p - m_q| <= V eta.
[[nodiscard]] Bound MarginalBound(const densities::Field& p, const densities::Field& q);

// Theorem 4.6, repaired. With delta that of p, the next two hold if eta is within this radius,
// delta / (2 V). They are evaluated whether it is or not.
[[nodiscard]] double ExtensionRadius(const densities::Field& p);
// delta - min m_q <= delta / 2.
[[nodiscard]] Bound FloorBound(const densities::Field& p, const densities::Field& q);
// |k_p - k_q| <= L(|p|) eta, with delta / 2 in L.
[[nodiscard]] Bound ExtensionBound(const densities::Field& p, const densities::Field& q);

// The bounds on |Psi*(p, y) - Psi*(q, y')|, each at the nodes y, y' where it is tightest. All
// pairs are tried up to kAllPairs given nodes; beyond that, those 0, 1, 2, 4, ... nodes apart.
inline constexpr Eigen::Index kAllPairs = 512;

// Theorem 4.4, made quantitative: at most L(|p|) (eta + max_x |p(x, y) - p(x, y')|).
[[nodiscard]] Bound InContextBound(const densities::Field& p, const densities::Field& q);
// The same, with a claimed delta in place of the measured one.
[[nodiscard]] Bound InContextBound(const densities::Field& p, const densities::Field& q,
                                   double delta);

// Corollary 4.5: at most (1 + 2 R) L(R) max(eta, |y - y'|)^alpha, with R the larger Hoelder norm.
[[nodiscard]] Bound HolderBound(const densities::Field& p, const densities::Field& q, double alpha);
// Its sharper form, with 1 + R for 1 + 2 R.
[[nodiscard]] Bound SharpHolderBound(const densities::Field& p, const densities::Field& q,
                                     double alpha);
// Remark E.2: as Corollary 4.5, with the seminorm in y alone.
[[nodiscard]] Bound GivenHolderBound(const densities::Field& p, const densities::Field& q,
                                     double alpha);
// Corollary 4.5 with a claimed R in place of the measured one.
[[nodiscard]] Bound HolderBound(const densities::Field& p, const densities::Field& q, double alpha,
                                double radius);

}  // namespace condop::operators
