#include "experiments/filtering/methods.h"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <vector>

#include "base/parallel.h"
#include "densities/normals.h"
#include "estimator/filter.h"

namespace condop::experiments {
namespace {

using densities::Normals;
using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::RowVector3d;

MatrixXd Centred(const MatrixXd& values) { return values.rowwise() - values.colwise().mean(); }

Analysis Kalman(double inflation) {
  return [=](MatrixXd& members, const RowVector3d& observed, Random& random) -> RowVector3d {
    members += (inflation - 1) * Centred(members);
    KalmanUpdate(members, MatrixXd(members), observed, kLorenzNoise, random);
    return members.colwise().mean();
  };
}

Analysis Particles(double bandwidth, double threshold) {
  return [=, logs = ArrayXd()](MatrixXd& members, const RowVector3d& observed,
                               Random& random) mutable -> RowVector3d {
    const Index count = members.rows();
    if (logs.size() == 0) logs.setZero(count);
    logs -= ((members.rowwise() - observed) / kLorenzNoise).rowwise().squaredNorm().array() / 2;
    ArrayXd weights = (logs - logs.maxCoeff()).exp();
    weights /= weights.sum();
    RowVector3d mean = weights.matrix().transpose() * members;
    if (1 / weights.square().sum() > threshold * static_cast<double>(count)) return mean;

    const MatrixXd centred = members.rowwise() - mean;
    // When one member has all the weight, the weighted covariance would vanish for good.
    const ArrayXd shares = weights.maxCoeff() > 0.99
                               ? ArrayXd::Constant(count, 1 / static_cast<double>(count))
                               : ArrayXd(weights / (1 - weights.square().sum()));
    const MatrixXd covariance = centred.transpose() * shares.matrix().asDiagonal() * centred +
                                1e-12 * MatrixXd::Identity(3, 3);
    const MatrixXd noise = bandwidth * Normals(count, 3, random) * covariance.llt().matrixU();
    const double offset = random.Uniform();
    double through = weights[0];
    for (Index i = 0, chosen = 0; i < count; ++i) {
      const Index before = i == 0 ? -1 : chosen;
      while (through * static_cast<double>(count) < static_cast<double>(i) + offset &&
             chosen + 1 < count)
        through += weights[++chosen];
      members.row(i) = mean + centred.row(chosen);
      // The first copy stays where it was.
      if (chosen == before) members.row(i) += noise.row(i);
    }
    logs.setZero();
    return mean;
  };
}

Method Best(const std::vector<Method>& candidates, int members, int cycles) {
  constexpr std::uint64_t kFirstSeed = std::uint64_t{1} << 40;
  std::vector<double> errors(candidates.size());
  ParallelFor(std::ssize(candidates), [&](Index c) {
    for (int run = 0; run < 5; ++run) {
      errors[c] += std::fmin(
          RunLorenz(candidates[c].make(), members, cycles, kFirstSeed + run).Errors().mean(), 1e9);
    }
  });
  return candidates[std::ranges::min_element(errors) - errors.begin()];
}

}  // namespace

void KalmanUpdate(MatrixXd& members, const MatrixXd& predicted, const Eigen::RowVectorXd& observed,
                  double noise, Random& random) {
  const MatrixXd anomalies = Centred(predicted);
  MatrixXd scatter = anomalies.transpose() * anomalies;
  scatter.diagonal().array() += static_cast<double>(members.rows() - 1) * noise * noise;
  const MatrixXd gain = scatter.llt().solve(anomalies.transpose() * Centred(members));
  const MatrixXd noisy =
      predicted + noise * Centred(Normals(predicted.rows(), predicted.cols(), random));
  members -= (noisy.rowwise() - observed) * gain;
}

Method OurFilter() {
  const Analysis analysis = [](MatrixXd& members, const RowVector3d& observed,
                               Random& random) -> RowVector3d {
    std::vector<estimator::Observation> observations;
    for (int k = 0; k < 3; ++k)
      observations.push_back(
          estimator::NormalObservation(members.col(k), observed[k], kLorenzNoise));
    members = estimator::Assimilate(members, observations, random);
    return members.colwise().mean();
  };
  return {"condop", "", [=] { return Analysis(analysis); }};
}

Method TunedKalman(int members, int cycles) {
  std::vector<Method> candidates;
  for (const double inflation : {1.0, 1.005, 1.01, 1.02, 1.04, 1.08}) {
    candidates.push_back(
        {"enkf", fmt::format("inflation {}", inflation), [=] { return Kalman(inflation); }});
  }
  return Best(candidates, members, cycles);
}

Method TunedParticles(int members, int cycles) {
  std::vector<Method> candidates;
  for (const double bandwidth : {0.2, 0.3, 0.45, 0.65, 0.9, 1.2, 1.6}) {
    for (const double threshold : {0.1, 0.2, 0.35, 0.6}) {
      candidates.push_back({"particle",
                            fmt::format("bandwidth {}, threshold {}", bandwidth, threshold),
                            [=] { return Particles(bandwidth, threshold); }});
    }
  }
  return Best(candidates, members, cycles);
}

}  // namespace condop::experiments
