#include <algorithm>

#include "densities/norms.h"
#include "operators/condition.h"
#include "operators/mollify.h"
#include "verification/conditioning_paper/families.h"
#include "verification/conditioning_paper/statements.h"

namespace condop::verification {
namespace {

using densities::Field;
using Eigen::ArrayXXd;
using operators::Bound;

Evaluate OfPair(Bound (*bound)(const Field&, const Field&)) {
  return [bound](const Case& c) { return bound(c.p, c.q); };
}

Evaluate WithAlpha(Bound (*bound)(const Field&, const Field&, double)) {
  return [bound](const Case& c) { return bound(c.p, c.q, c.alpha); };
}

Evaluate WithBox(Bound (*bound)(const Field&, const Field&, const densities::Box&)) {
  return [bound](const Case& c) { return bound(c.p, c.q, c.box.On(c.p.domain.given)); };
}

// Draws q towards p, if need be, until it is within this multiple of Theorem 4.6's radius.
Evaluate Within(double multiple, Bound (*bound)(const Field&, const Field&)) {
  return [=](const Case& c) {
    const double radius = multiple * operators::ExtensionRadius(c.p);
    const double share = radius / std::max(radius, SupNorm(c.p - c.q));
    return bound(c.p, {c.p.domain, c.p.values + share * (c.q.values - c.p.values)});
  };
}

Bound AgainstInContext(const Field& p, const ArrayXXd& kernel) {
  ArrayXXd columns(p.values.rows(), p.values.cols());
  for (Eigen::Index j = 0; j < columns.cols(); ++j) {
    columns.col(j) = operators::Condition(p, p.domain.given.Point(j)).density;
  }
  return Gap(columns, kernel, columns.maxCoeff());
}

// The distance from p and the least marginal of its mix with the uniform density u, against
// t |p - u| and (1 - t) delta + t / |E|. `claimed` stands for t in those formulas.
Bound Mixing(const Case& c, double claimed) {
  const double t = c.level / 2;
  const Field mixed = operators::MixWithUniform(c.p, t);
  const double volume = c.p.domain.target.Volume();
  const double uniform = 1 / (volume * c.p.domain.given.Volume());
  const ArrayXXd measured{{SupNorm(mixed - c.p), Delta(mixed) / volume}};
  const ArrayXXd formula{{claimed * (c.p.values - uniform).abs().maxCoeff(),
                          (1 - claimed) * Delta(c.p) / volume + claimed * uniform}};
  return Gap(measured, formula, SupNorm(c.p));
}

}  // namespace

Bound Gap(const ArrayXXd& a, const ArrayXXd& b, double size) {
  return {(a - b).abs().maxCoeff<Eigen::PropagateNaN>(), 0, operators::Rounding(size)};
}

std::vector<Inequality> StabilityStatements() {
  using namespace operators;
  const Case spike = SpikePair(1e-3);
  const Case disjoint = DisjointPair(1e-2);
  const Case holder = HolderPair(1e-4);
  return {
      {"Lemma 4.1", "|k_p - k_q| <= L(min(|p|, |q|)) eta", OfPair(KernelBound), {spike}, 0.95},
      {"Lemma 4.1, sharper",
       "|k_p - k_q|_ij <= eta_j (1 + (V - 2 w_i) k_p,ij) / m_q(j)",
       OfPair(SharpKernelBound),
       {spike},
       0.99},
      {"Corollary 4.2", "|k_p - k_q| <= L(R) eta", OfPair(BallBound), {spike}, 0.95},
      {"Lemma 4.3",
       "|k_p - k_q|_1 on B <= (2 / delta) |p - q|_1",
       WithBox(L1Bound),
       {disjoint},
       0.95},
      {"Lemma 4.3, sharper",
       "at each y, |k_p - k_q|_1 <= (|p - q|_1 + |m_p - m_q|) / max(m_p, m_q)",
       WithBox(SharpL1Bound),
       {disjoint},
       0.99},
      {"Theorem 4.4",
       "|Psi(p, y) - Psi(q, y')| <= L(|p|) (eta + |p(., y) - p(., y')|)",
       OfPair(InContextBound),
       {spike},
       0.95,
       {{"no floor on the marginal: its mean stands for delta",
         [](const Case& c) { return InContextBound(c.p, c.q, 1 / c.p.domain.given.Volume()); },
         {VanishingMarginal(1e-3)}}}},
      {"Corollary 4.5",
       "|Psi(p, y) - Psi(q, y')| <= (1 + 2 R) L(R) max(eta, |y - y'|)^alpha",
       WithAlpha(HolderBound),
       {holder},
       0.6},
      {"Corollary 4.5, sharper",
       "the same with 1 + R for 1 + 2 R",
       WithAlpha(SharpHolderBound),
       {holder},
       0.95},
      {"Remark E.1",
       "Psi(p, y_j) is column j of G(p)",
       [](const Case& c) { return AgainstInContext(c.p, KernelCondition(c.p).values); },
       {},
       0,
       {{"normalised along the other axis",
         [](const Case& c) {
           return AgainstInContext(c.p, c.p.values.colwise() / TargetMarginal(c.p));
         },
         {VanishingMarginal(0.5)}}},
       true},
      {"Remark E.2",
       "Corollary 4.5 with the seminorm in y alone",
       WithAlpha(GivenHolderBound),
       {holder},
       0.6,
       {{"no seminorm in R",
         [](const Case& c) { return HolderBound(c.p, c.q, c.alpha, SupNorm(c.p)); },
         {JumpingRows(1e-3)}}}},
      {"Lemma B.1", "|m_p - m_q| <= V eta", OfPair(MarginalBound), {ShiftPair(0.1)}, 0.99},
      {"Theorem 4.6, floor",
       "eta <= delta / (2 V) gives m_q >= delta / 2",
       Within(1, FloorBound),
       {ShiftPair(0.9)},
       0.99,
       {{"twice the radius", Within(2, FloorBound), {ShiftPair(1)}}}},
      {"Theorem 4.6",
       "eta <= delta / (2 V) gives Lemma 4.1 with delta / 2",
       Within(1, ExtensionBound),
       {SpikePair(0.5)},
       0.6,
       {{"twice the radius", Within(2, ExtensionBound), {SpikePair(0.99)}}}},
      {"Proposition D.3, mixing",
       "(1 - t) p + t u is t |p - u| from p, and has delta >= t / |E|",
       [](const Case& c) { return Mixing(c, c.level / 2); },
       {},
       0,
       {{"0.99 t for t",
         [](const Case& c) { return Mixing(c, 0.99 * c.level / 2); },
         {VanishingMarginal(0.5)}}},
       true},
  };
}

}  // namespace condop::verification
