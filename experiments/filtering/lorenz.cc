#include "experiments/filtering/lorenz.h"

#include <algorithm>
#include <chrono>

namespace condop::experiments {
namespace {

using Eigen::Index;
using Eigen::RowVector3d;

constexpr int kSpinUp = 100;

RowVector3d Velocity(const RowVector3d& x) {
  return {10 * (x[1] - x[0]), x[0] * (28 - x[2]) - x[1], x[0] * x[1] - 8 * x[2] / 3};
}

RowVector3d Advanced(RowVector3d x) {
  constexpr double kStep = kCycleTime / 2;
  for (int step = 0; step < 2; ++step) {
    const RowVector3d a = Velocity(x);
    const RowVector3d b = Velocity(x + kStep / 2 * a);
    const RowVector3d c = Velocity(x + kStep / 2 * b);
    x += kStep / 6 * (a + 2 * b + 2 * c + Velocity(x + kStep * c));
  }
  return x;
}

RowVector3d Noise(Random& random) {
  return kLorenzNoise * RowVector3d{random.Normal(), random.Normal(), random.Normal()};
}

}  // namespace

Eigen::ArrayXd Tracks::Errors() const {
  return (estimate - truth).array().square().rowwise().mean().sqrt();
}

bool Tracks::Lost() const {
  const Eigen::ArrayXd errors = Errors();
  const Index window = std::min<Index>(20, errors.size());
  for (Index first = 0; first + window <= errors.size(); ++first) {
    if (!(errors.segment(first, window).mean() <= kLorenzNoise)) return true;
  }
  return false;
}

Tracks RunLorenz(const Analysis& analysis, int members, int cycles, std::uint64_t seed) {
  Random world{seed, 0};
  Random own{seed, 1};
  RowVector3d truth = RowVector3d{0, 0, 25} + Noise(world);
  for (int cycle = 0; cycle < kSpinUp; ++cycle) truth = Advanced(truth);
  const RowVector3d guess = truth + Noise(world);
  Eigen::MatrixXd ensemble(members, 3);
  for (auto member : ensemble.rowwise()) member = guess + Noise(own);

  Tracks tracks{{cycles, 3}, {cycles, 3}, {cycles, 3}};
  const auto start = std::chrono::steady_clock::now();
  for (int cycle = -kSpinUp; cycle < cycles; ++cycle) {
    truth = Advanced(truth);
    for (auto member : ensemble.rowwise()) member = Advanced(member);
    const RowVector3d observed = truth + Noise(world);
    const RowVector3d estimate = analysis(ensemble, observed, own);
    if (cycle < 0) continue;
    tracks.truth.row(cycle) = truth;
    tracks.observed.row(cycle) = observed;
    tracks.estimate.row(cycle) = estimate;
  }
  tracks.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
                   (cycles + kSpinUp);
  return tracks;
}

}  // namespace condop::experiments
