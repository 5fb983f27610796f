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

Evaluate OfPair(const PairBound<>& bound) {
  return [bound](const Case& c) { return bound(c.p, c.q); };
}

Evaluate WithAlpha(const PairBound<double>& bound) {
  return [bound](const Case& c) { return bound(c.p, c.q, c.alpha); };
}

Evaluate WithBox(const PairBound<const densities::Box&>& bound) {
  return [bound](const Case& c) { return bound(c.p, c.q, c.box.On(c.p.domain.given)); };
}

// Draws q towards p, if need be, until it is within this multiple of Theorem 4.6's radius.
Evaluate Within(double multiple, const std::function<double(const Field&)>& radius_of,
                const PairBound<>& bound) {
  return [=](const Case& c) {
    const double radius = multiple * radius_of(c.p);
    const double share = radius / std::max(radius, SupNorm(c.p - c.q));
    return bound(c.p, {c.p.domain, c.p.values + share * (c.q.values - c.p.values)});
  };
}

double Eta(const Case& c) { return SupNorm(c.p - c.q); }

double Floor(const Case& c) { return std::min(Delta(c.p), Delta(c.q)); }

double Radius(const Case& c) {
  return std::max(HolderNorm(c.p, c.alpha), HolderNorm(c.q, c.alpha));
}

// The controls' right sides. Each lacks one part of a true one.
double OnePowerOfDelta(const Case& c) {
  return (1 + c.p.domain.target.Volume() * SupNorm(c.p)) / Floor(c) * Eta(c);
}

double NoKernelTerm(const Case& c) { return Eta(c) / Floor(c); }

double NoVolume(const Case& c) {
  return operators::LipschitzConstant(1, std::max(SupNorm(c.p), SupNorm(c.q)), Floor(c)) * Eta(c);
}

double MeanMarginal(const Case& c) { return 2 * c.p.domain.given.Volume() * L1Norm(c.p - c.q); }

double NoMarginalTerm(const Case& c) {
  const Field distance{c.p.domain, (c.p.values - c.q.values).abs()};
  return (GivenMarginal(distance) / GivenMarginal(c.p).max(GivenMarginal(c.q))).maxCoeff();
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

std::vector<Inequality> StabilityStatements(const BoundFunctions& bounds) {
  using namespace operators;
  const Case spike = SpikePair(1e-3);
  const Case narrow = NarrowSpikePair(1e-3);
  const Case disjoint = DisjointPair(1e-3);
  const Case holder = HolderPair(1e-4);
  Case rough = JumpingRows(1e-6);
  rough.alpha = 0.25;
  const auto within = [&](double multiple, const PairBound<>& bound) {
    return Within(multiple, bounds.extension_radius, bound);
  };
  return {
      {"Lemma 4.1",
       "|k_p - k_q| <= L(min(|p|, |q|)) eta",
       OfPair(bounds.kernel),
       {spike, narrow},
       {{"delta for delta^2", WithRightSide(OfPair(bounds.kernel), OnePowerOfDelta), {narrow}}}},
      {"Lemma 4.1, sharper",
       "|k_p - k_q|_ij <= eta_j (1 + (V - 2 w_i) k_p,ij) / m_q(j)",
       OfPair(bounds.sharp_kernel),
       {spike, narrow},
       {{"no term in k_p", WithRightSide(OfPair(bounds.sharp_kernel), NoKernelTerm), {spike}}}},
      {"Corollary 4.2",
       "|k_p - k_q| <= L(R) eta",
       OfPair(bounds.ball),
       {spike, narrow},
       {{"no V in L", WithRightSide(OfPair(bounds.ball), NoVolume), {narrow}}}},
      {"Lemma 4.3",
       "|k_p - k_q|_1 on B <= (2 / delta) |p - q|_1",
       WithBox(bounds.l1),
       {disjoint},
       {{"no floor on the marginal: its mean stands for delta",
         WithRightSide(WithBox(bounds.l1), MeanMarginal),
         {SwappedRows(1e-3)}}}},
      {"Lemma 4.3, sharper",
       "at each y, |k_p - k_q|_1 <= (|p - q|_1 + |m_p - m_q|) / max(m_p, m_q)",
       WithBox(bounds.sharp_l1),
       {disjoint},
       {{"no |m_p - m_q|", WithRightSide(WithBox(bounds.sharp_l1), NoMarginalTerm), {disjoint}}}},
      {"Theorem 4.4",
       "|Psi(p, y) - Psi(q, y')| <= L(|p|) (eta + |p(., y) - p(., y')|)",
       OfPair(bounds.in_context),
       {spike, narrow},
       {{"no floor on the marginal: its mean stands for delta",
         [](const Case& c) { return InContextBound(c.p, c.q, 1 / c.p.domain.given.Volume()); },
         {VanishingMarginal(1e-3)}}}},
      {"Corollary 4.5",
       "|Psi(p, y) - Psi(q, y')| <= (1 + 2 R) L(R) max(eta, |y - y'|)^alpha",
       WithAlpha(bounds.holder),
       {holder, narrow, rough},
       {{"the exponent 1 for alpha",
         [](const Case& c) { return HolderBound(c.p, c.q, 1, Radius(c)); },
         {rough}}}},
      {"Corollary 4.5, sharper",
       "the same with 1 + R for 1 + 2 R",
       WithAlpha(bounds.sharp_holder),
       {holder, narrow, rough},
       {{"1 for 1 + R",
         [](const Case& c) {
           Bound bound = SharpHolderBound(c.p, c.q, c.alpha);
           bound.rhs /= 1 + Radius(c);
           return bound;
         },
         {holder}}}},
      {"Remark E.1",
       "Psi(p, y_j) is column j of G(p)",
       [](const Case& c) { return AgainstInContext(c.p, KernelCondition(c.p).values); },
       {},
       {{"normalised along the other axis",
         [](const Case& c) {
           return AgainstInContext(c.p, c.p.values.colwise() / TargetMarginal(c.p));
         },
         {VanishingMarginal(0.5)}}},
       kIdentity},
      {"Remark E.2",
       "Corollary 4.5 with the seminorm in y alone",
       WithAlpha(bounds.given_holder),
       {holder, narrow, rough},
       {{"no seminorm in R",
         [](const Case& c) { return HolderBound(c.p, c.q, c.alpha, SupNorm(c.p)); },
         {JumpingRows(1e-3)}}}},
      {"Lemma B.1",
       "|m_p - m_q| <= V eta",
       OfPair(bounds.marginal),
       {ShiftPair(0.1)},
       {{"no V", WithRightSide(OfPair(bounds.marginal), Eta), {narrow}}}},
      {"Theorem 4.6, floor",
       "eta <= delta / (2 V) gives m_q >= delta / 2",
       within(1, bounds.floor),
       {ShiftPair(0.9)},
       {{"twice the radius", within(2, bounds.floor), {ShiftPair(1)}}}},
      {"Theorem 4.6",
       "eta <= delta / (2 V) gives Lemma 4.1 with delta / 2",
       within(1, bounds.extension),
       {NarrowSpikePair(0.5)},
       {{"twice the radius", within(2, bounds.extension), {SpikePair(0.99)}}},
       // With s = V |p| / delta >= 1, Lemma 4.1's sharper form leaves (1 + s) / (1 + 2 s).
       2.0 / 3},
      {"Proposition D.3, mixing",
       "(1 - t) p + t u is t |p - u| from p, and has delta >= t / |E|",
       [](const Case& c) { return Mixing(c, c.level / 2); },
       {},
       {{"0.99 t for t",
         [](const Case& c) { return Mixing(c, 0.99 * c.level / 2); },
         {VanishingMarginal(0.5)}}},
       kIdentity},
  };
}

}  // namespace condop::verification
