#include "estimator/features/histograms.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace condop::estimator {
namespace {

using Eigen::Index;

double Fineness(double rows, int givens) {
  const auto ramp = [&](double start) { return std::clamp(rows / start - 1, 0.0, 1.0); };
  // With two givens the operator's own grid is far coarser, and so falls short sooner.
  return 1 + ramp(3000) + 2 * ramp(givens == 1 ? 50'000 : 12'000);
}

}  // namespace

Histograms::Histograms(std::span<const double> target, const Reading& reading,
                       const Samples& samples, std::vector<Warp> given, const FeatureSpec& spec,
                       int finest)
    : fineness(std::min<double>(finest, Fineness(samples.EffectiveRows(), spec.givens))),
      factor(static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(fineness))))),
      fine(Bin(target, samples,
               {FitWarp(samples.Representatives(target), reading,
                        std::max(spec.pieces, factor * spec.target_cells * 5 / 4)),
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
