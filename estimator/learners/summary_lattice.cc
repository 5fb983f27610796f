#include "estimator/learners/summary_lattice.h"

#include <cmath>

#include "neural/kernels/simd.h"

namespace condop::estimator {
namespace {

constexpr double kLevelStep = 0.05;
constexpr double kLocationStep = 0.1;  // Of the spread.
// On the target's standard scale. Narrower answers would need many nodes, of many cells.
constexpr double kLowest = -2.5;
constexpr int kLevels = 70;
constexpr double kReach = 5;

double LogSpread(int level) { return kLowest + kLevelStep * level; }
double Step(int level) { return kLocationStep * std::exp(LogSpread(level)); }

}  // namespace

SummaryLattice::SummaryLattice() {
  for (int level = 0; level <= kLevels; ++level)
    levels_.emplace_back(static_cast<std::size_t>(2 * kReach / Step(level)) + 2);
}

Eigen::ArrayXf SummaryLattice::At(const Point& summaries, const Exact& exact) const {
  const double height = (summaries[1] - kLowest) / kLevelStep;
  if (!(height >= 0 && height < kLevels && std::abs(summaries[0]) < kReach))
    return exact(summaries);
  const kernels::Simd& simd = kernels::BestSimd();
  const auto neighbours = [](double place) {
    const int below = static_cast<int>(place);
    return std::array{std::pair(below, below + 1 - place), std::pair(below + 1, place - below)};
  };
  Eigen::ArrayXf sum;
  for (const auto& [level, share] : neighbours(height)) {
    for (const auto& [node, part] : neighbours((summaries[0] + kReach) / Step(level))) {
      const Eigen::ArrayXf& logs = levels_[level][node].Get([&] {
        Eigen::ArrayXf masses = exact({node * Step(level) - kReach, LogSpread(level)});
        simd.log(masses.data(), masses.size());
        return masses;
      });
      if (sum.size() == 0) sum.setZero(logs.size());
      sum += static_cast<float>(share * part) * logs;
    }
  }
  sum = (sum - sum.maxCoeff()).max(-60);
  simd.exp(sum.data(), sum.size());
  return sum;
}

}  // namespace condop::estimator
