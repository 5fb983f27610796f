#include "estimator/filter.h"

#include <cmath>
#include <vector>

#include "densities/normals.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using densities::Normals;
using Eigen::ArrayXd;
using testing::Near;

Ensemble After(const Ensemble& forecast, const Observation& observation) {
  Random random{9};
  return Assimilate(forecast, std::span(&observation, 1), random);
}

double Deviation(const ArrayXd& x) { return std::sqrt((x - x.mean()).square().mean()); }

TEST_CASE("A normal prior gets the normal posterior, however precise the observation") {
  Random random{1};
  Ensemble forecast = Normals(4000, 2, random);
  forecast.col(1) = 0.6 * forecast.col(0) + 0.8 * forecast.col(1);
  for (const double noise : {3.0, 0.5, 1e-2, 1e-6}) {
    CAPTURE(noise);
    const Ensemble analysis = After(forecast, NormalObservation(forecast.col(0), 1, noise));
    const double gain = 1 / (1 + noise * noise);
    const double deviation = std::sqrt(1 - gain);
    CHECK(analysis.col(0).mean() == Near(gain, 0.06 * deviation));
    CHECK(Deviation(analysis.col(0)) == Near(deviation, 0.05 * deviation));
    CHECK(analysis.col(1).mean() == Near(0.6 * gain, 0.06));
    CHECK(Deviation(analysis.col(1)) == Near(std::sqrt(1 - 0.36 * gain), 0.05));
  }
}

TEST_CASE("On a linear system that is partly observed, it is within 10% of the Kalman filter") {
  constexpr int kMembers = 100;
  constexpr double kShock = 0.3;
  const Eigen::Matrix2d step{{0.9, 0.4}, {-0.4, 0.9}};
  Random random{2};
  Ensemble members = Normals(kMembers, 2, random);
  Eigen::RowVector2d truth = Normals(1, 2, random);
  Eigen::RowVector2d mean = Eigen::RowVector2d::Zero();
  Eigen::Matrix2d covariance = Eigen::Matrix2d::Identity();
  double ours = 0;
  double optimal = 0;
  for (int cycle = 0; cycle < 200; ++cycle) {
    truth = truth * step + kShock * Normals(1, 2, random);
    const double observed = truth[0] + random.Normal();
    members = members * step + kShock * Normals(kMembers, 2, random);
    members = Assimilate(members, {{NormalObservation(members.col(0), observed, 1)}}, random);

    mean *= step;
    covariance =
        step.transpose() * covariance * step + kShock * kShock * Eigen::Matrix2d::Identity();
    const Eigen::RowVector2d gain = covariance.row(0) / (covariance(0, 0) + 1);
    mean += gain * (observed - mean[0]);
    covariance -= (covariance.col(0) * gain).eval();
    ours += (members.colwise().mean() - truth).norm();
    optimal += (mean - truth).norm();
  }
  MESSAGE("our error over the Kalman filter's: ", ours / optimal);
  CHECK(ours < 1.1 * optimal);
}

TEST_CASE("Other coordinates follow a curved relation") {
  Random random{3};
  Ensemble forecast = Normals(1000, 2, random);
  forecast.col(1) = forecast.col(0).array().square() + 0.2 * forecast.col(1).array();
  const Ensemble analysis = After(forecast, NormalObservation(forecast.col(0), -0.5, 0.05));
  CHECK(analysis.col(1).mean() == Near(0.25, 0.08));
  CHECK(Deviation(analysis.col(1)) == Near(0.21, 0.06));
}

TEST_CASE("Both of two narrow modes are found, with their weights") {
  Random random{4};
  const Ensemble forecast = Normals(4000, 1, random).array() + 0.5;
  const ArrayXd x = After(forecast, {forecast.col(0), [](const ArrayXd& h) -> ArrayXd {
                                       return -((h.abs() - 1) / 1e-4).square() / 2;
                                     }});
  CHECK(((x.abs() - 1).abs() < 1e-3).all());
  CHECK((x > 0).cast<double>().mean() == Near(1 / (1 + std::exp(-1)), 0.04));
}

TEST_CASE("Bounded noise keeps every member within its bounds") {
  Random random{5};
  const Ensemble forecast = Normals(200, 1, random);
  for (const double reach : {1.0, 1e-4}) {
    const auto uniform = [&](const ArrayXd& h) -> ArrayXd {
      return ((h - 0.7).abs() <= reach).cast<double>().log();
    };
    const ArrayXd x = After(forecast, {forecast.col(0), uniform, 0.7});
    CHECK(((x - 0.7).abs() <= reach * (1 + 1e-6)).all());
    CHECK(Deviation(x) > 0.4 * reach);
  }
}

TEST_CASE("An ensemble that has lost the truth finds it again, unless the noise has heavy tails") {
  Random random{6};
  const Ensemble forecast = 0.01 * Normals(100, 2, random);
  CHECK(After(forecast, NormalObservation(forecast.col(0), 50, 1)).col(0).mean() == Near(50, 1));
  const auto cauchy = [](const ArrayXd& h) -> ArrayXd { return -(h - 50).square().log1p(); };
  CHECK(After(forecast, {forecast.col(0), cauchy}).col(0).mean() == Near(0, 0.01));
}

TEST_CASE("It follows changes of units, and keeps constants and conserved sums") {
  Random random{7};
  Ensemble forecast = Normals(60, 4, random);
  forecast.col(2) = 1 - forecast.col(0).array() - forecast.col(1).array();
  forecast.col(3).setConstant(0.1);
  const Ensemble analysis = After(forecast, NormalObservation(forecast.col(0), 1, 0.5));
  CHECK((analysis.leftCols(3).rowwise().sum().array() - 1).abs().maxCoeff() < 1e-9);
  CHECK((analysis.col(3).array() == 0.1).all());
  forecast.col(0) = 1e-9 * (forecast.col(0).array() + 100);
  const Ensemble scaled = After(forecast, NormalObservation(forecast.col(0), 101e-9, 0.5e-9));
  CHECK(scaled.col(1).mean() == Near(analysis.col(1).mean(), 0.02));
  CHECK(1e9 * scaled.col(0).mean() - 100 == Near(analysis.col(0).mean(), 0.02));
}

TEST_CASE("Bad input is refused") {
  Random random{8};
  Ensemble forecast = Normals(20, 2, random);
  const Eigen::VectorXd h = forecast.col(0);
  CHECK(Assimilate(forecast, {}, random) == forecast);
  CHECK_REFUSES(Assimilate(forecast.topRows(5), {}, random), "members");
  CHECK_REFUSES(After(forecast, NormalObservation(h.head(9), 0, 1)), "9 predicted values");
  CHECK_REFUSES(NormalObservation(h, 0, 0), "must be positive");
  const auto never = [](const ArrayXd& x) -> ArrayXd { return x * NAN; };
  CHECK_REFUSES(After(forecast, {h, never}), "observation 0: the likelihood is 0");
  forecast(3, 1) = NAN;
  CHECK_REFUSES(After(forecast, NormalObservation(h, 0, 1)), "not finite");
}

}  // namespace
}  // namespace condop::estimator
