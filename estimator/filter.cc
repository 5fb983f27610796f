#include "estimator/filter.h"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "base/error.h"
#include "base/parallel.h"
#include "densities/normals.h"
#include "estimator/assimilation/ensemble_conditional.h"
#include "estimator/assimilation/likelihood_table.h"
#include "estimator/conditional_density.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::RowVectorXd;

// Both are divided by the number of members, since they make up for sampling error. They were
// chosen on Lorenz-63, with other seeds than those of the results.
constexpr double kJitter = 0.06;          // The noise's share of the covariance.
constexpr double kInflationOdds = 0.005;  // That the ensemble is too narrow.

// Centred columns = scores * loadings, where the scores are uncorrelated, with variance 1.
struct Components {
  // The columns' variances are at most about 1. Directions that hold only rounding are left out.
  explicit Components(const MatrixXd& centred) {
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(centred.transpose() * centred /
                                                         centred.rows());
    const Index count = (solver.eigenvalues().array() > 1e-13 * centred.cols()).count();
    const Eigen::VectorXd deviations = solver.eigenvalues().tail(count).cwiseSqrt();
    const MatrixXd directions = solver.eigenvectors().rightCols(count);
    scores = centred * directions * deviations.cwiseInverse().asDiagonal();
    loadings = deviations.asDiagonal() * directions.transpose();
  }

  MatrixXd scores;
  MatrixXd loadings;
};

// Columns = mean + deviation * values. A constant column has the deviation 0.
struct Standardised {
  explicit Standardised(const MatrixXd& columns) {
    values = columns.rowwise() - columns.row(0);
    const RowVectorXd offset = values.colwise().mean();
    mean = columns.row(0) + offset;
    values.rowwise() -= offset;
    deviation = values.colwise().norm() / std::sqrt(values.rows());
    values *= (deviation.array() > 0).select(deviation.cwiseInverse(), 0).asDiagonal();
  }

  [[nodiscard]] MatrixXd Restored() const {
    return (values * deviation.asDiagonal()).rowwise() + mean;
  }

  RowVectorXd mean;
  RowVectorXd deviation;
  MatrixXd values;
};

// Noise with a share of the ensemble's covariance, as in a regularised particle filter. Without
// it, the errors of the maps would shrink the ensemble onto a few curves.
MatrixXd Jittered(const MatrixXd& columns, Random& random) {
  Standardised s(columns);
  const Components components(s.values);
  MatrixXd noise = densities::Normals(columns.rows(), components.loadings.rows(), random);
  noise.rowwise() -= noise.colwise().mean().eval();
  const double h = std::sqrt(kJitter / static_cast<double>(columns.rows()));
  s.values += h * noise * components.loadings;
  return s.Restored();
}

// The last column is the observation's h, and is dropped.
MatrixXd Conditioned(const MatrixXd& columns, const Observation& observation) {
  const Index last = columns.cols() - 1;
  Standardised s(columns);
  // All the members are then equally likely.
  if (s.deviation[last] == 0) return columns.leftCols(last);
  const ArrayXd h = s.values.col(last);
  const auto members = static_cast<double>(h.size());
  const LikelihoodTable likelihood(observation, s.mean[last], s.deviation[last]);

  const RowVectorXd slopes = h.matrix().transpose() * s.values / members;
  const Components residuals(s.values - h.matrix() * slopes);
  const Index count = residuals.scores.cols();
  // No pass of the operator needs another's answer, so all go side by side.
  double inflation = 1;
  ArrayXd moved;
  std::vector<LogDensitySpline> conditionals(count);
  ParallelFor(1 + count, [&](Index job) {
    if (job > 0) {
      conditionals[job - 1] = EnsembleConditional(residuals.scores.col(job - 1), h);
      return;
    }
    inflation = likelihood.Inflation(kInflationOdds / members);
    const operators::Univariate prior = EnsembleMarginal(h);
    const operators::Univariate posterior = likelihood.Posterior(prior, inflation);
    moved = h.unaryExpr([&](double t) { return posterior.Quantile(prior.Cdf(t)) / inflation; });
  });
  MatrixXd shifts(h.size(), count);
  ParallelFor(count, [&](Index c) {
    const ArrayXd r = residuals.scores.col(c);
    shifts.col(c) = Transported(conditionals[c], r, h, moved) - r;
  });
  s.values += (moved - h).matrix() * slopes + shifts * residuals.loadings;
  s.values *= inflation;
  return s.Restored().leftCols(last);
}

}  // namespace

Ensemble Assimilate(const Ensemble& forecast, std::span<const Observation> observations,
                    Random& random) {
  RequireWithin("the number of members", forecast.rows(), kMinMembers, kMaxMembers);
  RequireWithin("the number of coordinates", forecast.cols(), 1, kMaxCoordinates);
  RequireWithin("the number of observations", std::ssize(observations), 0, kMaxCoordinates);
  const auto usable = [](const MatrixXd& values) {
    return (values.array().abs() <= kMaxMagnitude).all();
  };
  Require(usable(forecast), "the ensemble holds a value that is not finite, or is over {}",
          kMaxMagnitude);
  if (observations.empty()) return forecast;

  // The h move with the state, so that the later ones need not be computed again.
  MatrixXd columns(forecast.rows(), forecast.cols() + std::ssize(observations));
  columns.leftCols(forecast.cols()) = forecast;
  for (Index k = 0; k < std::ssize(observations); ++k) {
    const Eigen::VectorXd& predicted = observations[k].predicted;
    Require(predicted.size() == forecast.rows(),
            "observation {} has {} predicted values, for {} members", k, predicted.size(),
            forecast.rows());
    Require(usable(predicted), "observation {} has a predicted value that is not finite", k);
    Require(observations[k].log_likelihood != nullptr, "observation {} has no likelihood", k);
    columns.col(columns.cols() - 1 - k) = predicted;
  }
  columns = Jittered(columns, random);
  for (Index k = 0; k < std::ssize(observations); ++k) {
    columns = WithContext(fmt::format("observation {}", k),
                          [&] { return Conditioned(columns, observations[k]); });
  }
  return columns;
}

}  // namespace condop::estimator
