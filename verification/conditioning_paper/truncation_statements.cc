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

Field AsPrinted(const Case& c, const Field& f) {
  const double level = ClipLevel(c);
  return {f.domain, Signed(c, f).values.unaryExpr([=](double z) { return ByMinimum(z, level); })};
}

Evaluate AgainstClip(ClipFormula formula) {
  return [formula](const Case& c) {
    const Field f = Signed(c, c.p);
    const double level = ClipLevel(c);
    return Gap(operators::Clip(f, level).values,
               f.values.unaryExpr([&](double z) { return formula(z, level); }), SupNorm(f));
  };
}

Evaluate AgainstResidual(const std::function<double(const Field&, double)>& residual,
                         double multiple) {
  return [=](const Case& c) {
    const Field f = Signed(c, c.p);
    return Gap(ArrayXXd{{L1Norm(f - operators::Clip(f, ClipLevel(c)))}},
               ArrayXXd{{residual(f, multiple * ClipLevel(c))}}, L1Norm(f));
  };
}

}  // namespace

std::vector<Inequality> TruncationStatements(const BoundFunctions& bounds) {
  const auto at_level = [](Case c, double level) {
    c.level = level;
    return c;
  };
  const Case clipped = at_level(VanishingMarginal(0.5), 0.3);
  Case floored = DisjointPair(1e-3);
  floored.level = Delta(floored.p) / GivenMarginal(floored.p).maxCoeff();
  const auto with_floor = [bound = bounds.floored](double (*floor)(const Case&)) {
    return [=](const Case& c) { return bound(c.p, c.q, floor(c), c.box.On(c.p.domain.given)); };
  };
  return {
      {"Lemma C.1, range",
       "|T_M f| <= M",
       [bound = bounds.clip_range](const Case& c) { return bound(Signed(c, c.p), ClipLevel(c)); },
       {clipped},
       {{"as printed: min(z, M sign z)",
         [](const Case& c) { return Bound{SupNorm(AsPrinted(c, c.p)), ClipLevel(c)}; },
         {clipped}}}},
      {"Lemma C.1",
       "|T_M f - T_M g|_1 <= |f - g|_1",
       [bound = bounds.clip_lipschitz](const Case& c) {
         return bound(Signed(c, c.p), Signed(c, c.q), ClipLevel(c));
       },
       {at_level(DisjointPair(1e-2), 2)},
       {{"as printed: min(z, M sign z)",
         [](const Case& c) {
           return Bound{L1Norm(AsPrinted(c, c.p) - AsPrinted(c, c.q)), L1Norm(c.p - c.q)};
         },
         // It jumps at 0, which p and q straddle.
         {at_level(ShiftPair(0.01), 100)}}}},
      {"Lemma C.1, residual",
       "|f - T_M f|_1 = |max(|f| - M, 0)|_1",
       AgainstResidual(bounds.clip_residual, 1),
       {},
       {{"0.99 M for M", AgainstResidual(bounds.clip_residual, 0.99), {clipped}}},
       kIdentity},
      {"Lemma C.1, ReLU form",
       "T_M z = relu(z + M) - relu(z - M) - M",
       AgainstClip(ByRelu),
       {},
       {{"as printed: min(z, M sign z)", AgainstClip(ByMinimum), {clipped}}},
       kIdentity},
      {"Theorem 3.11, extension",
       "f+ / max(m(f+), delta) on B is (2 / delta)-Lipschitz in L1",
       with_floor(Floor),
       {floored},
       {{"no floor in the quotient",
         WithRightSide(with_floor([](const Case& c) { return Delta(c.p); }),
                       [floored = with_floor(Floor)](const Case& c) { return floored(c).rhs; }),
         {at_level(SwappedRows(1e-3), 0.5)}}}},
  };
}

}  // namespace condop::verification
