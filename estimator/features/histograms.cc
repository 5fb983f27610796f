#include "estimator/features/histograms.h"

#include <algorithm>

namespace condop::estimator {
namespace {

using Eigen::Index;

int RefinementFactor(double rows, int givens) {
  if (rows < 5000) return 1;
  // With two givens the operator's own grid is far coarser, and so falls short sooner.
  return rows < (givens == 1 ? 100'000 : 15'000) ? 2 : 4;
}

}  // namespace

Histograms::Histograms(std::span<const double> target, const Reading& reading,
                       const Samples& samples, std::vector<Warp> given, const FeatureSpec& spec,
                       int finest)
    : factor(std::min(finest, RefinementFactor(samples.EffectiveRows(), spec.givens))),
      fine(Bin(target, samples,
               {FitWarp(samples.Representatives(target), reading,
                        std::max(256, factor * spec.target_cells * 5 / 4)),
                std::move(given)},
               Index{factor} * spec.target_cells, Index{factor} * spec.given_cells)),
      coarse(fine.Pooled(factor, samples.EffectiveRows())) {}

std::vector<Warp> GivenWarps(const Samples& samples, std::span<const int> levels) {
  std::vector<Warp> warps;
  for (std::size_t a = 0; a < samples.given.size(); ++a) {
    warps.push_back(FitWarp(samples.Representatives(samples.given[a]), {.labels = levels[a]}));
  }
  return warps;
}

}  // namespace condop::estimator
