#include <fmt/format.h>

#include "densities/norms.h"
#include "operators/truncation_bounds.h"
#include "verification/conditioning_paper/families.h"
#include "verification/conditioning_paper/statements.h"

namespace condop::verification {
namespace {

using densities::Field;
using Eigen::ArrayXXd;
using operators::Bound;

// The clip acts on functions of either sign, so the densities are lowered by p's mean.
Field Signed(const Case& c, const Field& f) {
  return {f.domain, f.values - 0.999 * c.p.values.mean()};
}

double ClipLevel(const Case& c) { return c.level * SupNorm(Signed(c, c.p)); }

double Floor(const Case& c) { return c.level * GivenMarginal(c.p).maxCoeff(); }

using ClipFormula = double (*)(double z, double level);

double ByRelu(double z, double level) {
  return std::max(z + level, 0.0) - std::max(z - level, 0.0) - level;
}

double ByMinimum(double z, double level) { return std::min(z, std::copysign(level, z)); }

Evaluate AgainstClip(ClipFormula formula) {
  return [formula](const Case& c) {
    const Field f = Signed(c, c.p);
    const double level = ClipLevel(c);
    return Gap(operators::Clip(f, level).values,
               f.values.unaryExpr([&](double z) { return formula(z, level); }), SupNorm(f));
  };
}

Evaluate AgainstResidual(double multiple) {
  return [multiple](const Case& c) {
    const Field f = Signed(c, c.p);
    return Gap(ArrayXXd{{L1Norm(f - operators::Clip(f, ClipLevel(c)))}},
               ArrayXXd{{operators::ClipResidual(f, multiple * ClipLevel(c))}}, L1Norm(f));
  };
}

// The split holds for any network. This one is the exact operator, in error by q - p.
operators::ErrorSplit Split(const Case& c, const operators::Operator& exact) {
  const operators::Window output = c.output.On(c.p.domain);
  const auto network = [&](const Field& f) {
    return operators::Restrict(exact(operators::ZeroExtend(f, c.p.domain)) - (c.p - c.q), output);
  };
  return operators::SplitError(
      exact, {c.level * SupNorm(c.p), c.input.On(c.p.domain), output, network}, c.p);
}

// With the identity for F, each of these cases makes one term the whole error.
Case OnlyTerm(int term) {
  Case c = ShiftPair(term == 3 ? 0.5 : 0);
  c.origin = fmt::format("term {} alone", term + 1);
  if (term == 0) c.level = 0.5;
  if (term == 1) c.output = {0, 0};
  if (term == 2) c.input = {0, 0};
  return c;
}

Inequality ErrorSplitStatement() {
  Inequality split{"Theorem 3.11",
                   "the error of the full-space operator is at most e1 + e2 + e3 + e4",
                   [](const Case& c) {
                     return Split(c,
                                  [&](const Field& f) {
                                    return operators::FlooredCondition(f, Delta(c.p),
                                                                       c.box.On(c.p.domain.given));
                                  })
                         .bound;
                   },
                   {OnlyTerm(3)},
                   0.99};
  for (int term = 0; term < 4; ++term) {
    const auto without = [term](const Case& c) {
      operators::ErrorSplit parts = Split(c, [](const Field& f) { return f; });
      parts.bound.rhs -= parts.terms[term];
      return parts.bound;
    };
    split.controls.push_back({fmt::format("without e{}", term + 1), without, {OnlyTerm(term)}});
  }
  return split;
}

}  // namespace

std::vector<Inequality> TruncationStatements() {
  Case clipped = VanishingMarginal(0.5);
  clipped.level = 0.3;
  Case unclipped = DisjointPair(1e-2);
  unclipped.level = 2;
  Case floored = DisjointPair(1e-2);
  floored.level = Delta(floored.p) / GivenMarginal(floored.p).maxCoeff();
  return {
      {"Lemma C.1, range",
       "|T_M f| <= M",
       [](const Case& c) { return operators::ClipRangeBound(Signed(c, c.p), ClipLevel(c)); },
       {clipped},
       0.99},
      {"Lemma C.1",
       "|T_M f - T_M g|_1 <= |f - g|_1",
       [](const Case& c) {
         return operators::ClipLipschitzBound(Signed(c, c.p), Signed(c, c.q), ClipLevel(c));
       },
       {unclipped},
       0.99},
      {"Lemma C.1, residual",
       "|f - T_M f|_1 = |max(|f| - M, 0)|_1",
       AgainstResidual(1),
       {},
       0,
       {{"0.99 M for M", AgainstResidual(0.99), {clipped}}},
       true},
      {"Lemma C.1, ReLU form",
       "T_M z = relu(z + M) - relu(z - M) - M",
       AgainstClip(ByRelu),
       {},
       0,
       {{"as printed: min(z, M sign z)", AgainstClip(ByMinimum), {clipped}}},
       true},
      {"Theorem 3.11, extension",
       "f+ / max(m(f+), delta) on B is (2 / delta)-Lipschitz in L1",
       [](const Case& c) {
         return operators::FlooredBound(c.p, c.q, Floor(c), c.box.On(c.p.domain.given));
       },
       {floored},
       0.95},
      ErrorSplitStatement(),
  };
}

}  // namespace condop::verification
