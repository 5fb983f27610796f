#include "estimator/learners/pool.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Minimises w^T A w / 2 - b^T w over w >= 0, by coordinate descent.
VectorXd NonNegative(const MatrixXd& a, const VectorXd& b, VectorXd w) {
  for (int sweep = 0; sweep < 2000; ++sweep) {
    for (Index j = 0; j < w.size(); ++j)
      w[j] = std::max(0.0, w[j] + (b[j] - a.row(j).dot(w)) / a(j, j));
  }
  return w;
}

std::vector<float> Floats(const VectorXd& values) {
  const Eigen::VectorXf floats = values.cast<float>();
  return {floats.begin(), floats.end()};
}

// The negative log-likelihood of the pool, and its derivatives in the weights.
struct Expansion {
  double loss = 0;
  VectorXd gradient;
  MatrixXd hessian;
};

}  // namespace

std::vector<float> MixingWeights(const Eigen::ArrayXXd& likelihoods, const ArrayXf& weights) {
  const Index members = likelihoods.cols();
  const MatrixXd each = likelihoods.max(1e-30).matrix();
  VectorXd shares = VectorXd::Constant(members, 1.0 / static_cast<double>(members));
  for (int iteration = 0; iteration < 60; ++iteration) {
    const VectorXd ratios = weights.cast<double>() / (each * shares).array();
    shares = shares.cwiseProduct(each.transpose() * ratios);
    shares /= shares.sum();
  }
  return Floats(shares);
}

std::vector<float> StackingWeights(const Eigen::ArrayXXf& means, const ArrayXf& target,
                                   const ArrayXf& weights) {
  const MatrixXd x = (means.colwise() * weights.sqrt()).cast<double>();
  const VectorXd z = (target * weights.sqrt()).cast<double>();
  const Index members = x.cols();
  const VectorXd even = VectorXd::Constant(members, 1.0 / static_cast<double>(members));
  // A prior of deviation 0.3 about equal weights.
  const double pull =
      10 * (x.colwise() - z).colwise().squaredNorm().minCoeff() / weights.sum() + 1e-9;
  return Floats(NonNegative(x.transpose() * x + pull * MatrixXd::Identity(members, members),
                            x.transpose() * z + pull * even, even));
}

Matrix LogDensities(const Matrix& masses, const ArrayXf& widths) {
  constexpr float kShared = 0.004F;
  constexpr float kFloor = 1e-25F;
  const kernels::Simd& simd = kernels::BestSimd();
  const Index members = masses.rows();
  const Index cells = masses.cols();
  Matrix shares =
      Matrix::Identity(members, members).array() + kShared / static_cast<float>(members);
  for (Index j = 0; j < members; ++j) shares.col(j) /= std::max(masses.row(j).sum(), 1e-30F);
  Matrix logs;
  Multiply(shares, masses, logs);
  const ArrayXf scales = widths.inverse();
  const ArrayXf floor = ArrayXf::Constant(cells, kFloor);
  simd.multiply_elements({members,
                          cells,
                          {logs.data(), cells},
                          {scales.data(), 0},
                          {logs.data(), cells},
                          {floor.data(), 0}});
  simd.log(logs.data(), logs.size());
  return logs;
}

ArrayXf Pooled(const Matrix& log_densities, const ArrayXf& widths,
               const std::vector<float>& weights) {
  const kernels::Simd& simd = kernels::BestSimd();
  const Index cells = widths.size();
  ArrayXf sum(cells);
  simd.multiply({1,
                 cells,
                 log_densities.rows(),
                 {weights.data(), 0},
                 {log_densities.data(), cells},
                 {sum.data(), cells}});
  sum = (sum - sum.maxCoeff()).max(-60);
  simd.exp(sum.data(), cells);
  sum *= widths * (1 / (sum * widths).sum());
  return sum;
}

std::vector<float> PoolingWeights(const std::vector<Matrix>& log_densities, const ArrayXf& widths,
                                  const std::vector<Index>& cells, const ArrayXf& weights,
                                  const std::vector<float>& prior) {
  constexpr Index kTaskRows = 128;
  constexpr double kPull = 20;  // The prior's precision.
  const Index members = std::ssize(prior);
  const VectorXd centre = Eigen::VectorXf::Map(prior.data(), members).cast<double>();
  const auto expand = [&](const VectorXd& w) {
    const std::vector<float> floats = Floats(w);
    std::vector<Expansion> parts((weights.size() - 1) / kTaskRows + 1,
                                 {0, VectorXd::Zero(members), MatrixXd::Zero(members, members)});
    ParallelRanges(weights.size(), kTaskRows, [&](Index begin, Index end) {
      auto& [loss, gradient, hessian] = parts[begin / kTaskRows];
      for (Index i = begin; i < end; ++i) {
        const ArrayXf p = Pooled(log_densities[i], widths, floats);
        // A row that every member misses says nothing of their weights.
        if (log_densities[i].col(cells[i]).maxCoeff() < -12) continue;
        const Matrix centred = log_densities[i].colwise() - (log_densities[i] * p.matrix()).eval();
        loss -= weights[i] * std::log(p[cells[i]]);
        gradient -= weights[i] * centred.col(cells[i]).cast<double>();
        for (Index j = 0; j < members; ++j) {
          for (Index k = 0; k <= j; ++k)
            hessian(k, j) = hessian(j, k) +=
                weights[i] *
                (centred.row(j).array() * centred.row(k).array() * p.transpose()).sum();
        }
      }
    });
    Expansion sum{kPull / 2 * (w - centre).squaredNorm(), kPull * (w - centre),
                  kPull * MatrixXd::Identity(members, members)};
    for (const auto& [loss, gradient, hessian] : parts)
      sum = {sum.loss + loss, sum.gradient + gradient, sum.hessian + hessian};
    return sum;
  };
  // Newton's method, halving any step that does not help. The loss is convex.
  VectorXd w = centre;
  Expansion at = expand(w);
  VectorXd next = NonNegative(at.hessian, at.hessian * w - at.gradient, w);
  for (int iteration = 0; iteration < 12 && (next - w).norm() > 0.005; ++iteration) {
    if (Expansion there = expand(next); there.loss < at.loss) {
      w = next;
      at = std::move(there);
      next = NonNegative(at.hessian, at.hessian * w - at.gradient, w);
    } else {
      next = (w + next) / 2;
    }
  }
  return Floats(w);
}

}  // namespace condop::estimator
