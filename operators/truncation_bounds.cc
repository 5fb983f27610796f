#include "operators/truncation_bounds.h"

#include <numeric>

#include "densities/norms.h"

namespace condop::operators {

using densities::Field;
using densities::L1Norm;

Bound ClipRangeBound(const Field& f, double level) { return {SupNorm(Clip(f, level)), level}; }

Bound ClipLipschitzBound(const Field& f, const Field& g, double level) {
  const double distance = L1Norm(f - g);
  return {L1Norm(Clip(f, level) - Clip(g, level)), distance, Rounding(distance)};
}

double ClipResidual(const Field& f, double level) {
  return L1Norm({f.domain, (f.values.abs() - level).max(0)});
}

Bound FlooredBound(const Field& f, const Field& g, double delta, const densities::Box& box) {
  const double most = 2 * (box.Indicator(f.domain.given) * f.domain.given.weights()).sum();
  return {L1Norm(FlooredCondition(f, delta, box) - FlooredCondition(g, delta, box)),
          2 * (L1Norm(f - g) / delta), Rounding(most), most};
}

Field FullSpaceOperator::operator()(const Field& f) const {
  return ZeroExtend(network(Clip(Restrict(f, input), level)), f.domain);
}

ErrorSplit SplitError(const Operator& exact, const FullSpaceOperator& approximation,
                      const Field& p) {
  const auto within = [&](const Field& f, const Window& window) {
    return ZeroExtend(Restrict(f, window), p.domain);
  };
  const Field h = Clip(p, approximation.level);
  const Field of_p = exact(p);
  const Field of_h = exact(h);
  const Field on_output = within(of_h, approximation.output);
  const Field of_zeroed = within(exact(within(h, approximation.input)), approximation.output);
  const Field result = approximation(p);

  ErrorSplit split{{L1Norm(of_p - of_h), L1Norm(of_h - on_output), L1Norm(on_output - of_zeroed),
                    L1Norm(of_zeroed - result)}};
  const double sum = std::reduce(split.terms.begin(), split.terms.end());
  split.bound = {L1Norm(of_p - result), sum, Rounding(sum)};
  return split;
}

}  // namespace condop::operators
