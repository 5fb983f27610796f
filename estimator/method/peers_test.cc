#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string>

#include "estimator/method/made_up_tables.h"
#include "estimator/method/method.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using Regression = std::function<double(double y)>;

// The first given alone matters. The peers are told so, and condop is not.
struct World {
  bool category = false;
  DrawGivens givens;
  Regression mean;
  Regression variance;
  DrawTarget target;
};

// A signal of about unit size: levels, few or all of which differ; a line, a cycle or a step; or
// one special day.
Regression RandomSignal(World& world, Random& random) {
  const int kind = random.Integer(0, 5);
  const int levels = kind == 5 ? 60 : static_cast<int>(random.LogUniform(3, 120));
  world.category = kind <= 1;
  world.givens = [=, idle = random.Pick(std::array{0.6, 0.3, 0.1})](int, Random& r) {
    Point y = {kind <= 1 || kind == 5 ? r.Integer(0, levels - 1) : r.Uniform()};
    for (int a = 0; a < idle; ++a) y.push_back(r.Normal());
    return y;
  };
  std::vector<double> effects(levels);
  for (double& effect : effects) effect = kind == 0 ? random.Normal() : 0;
  effects[1] = 2;
  const double frequency = random.LogUniform(10, 150);
  return [=](double y) {
    return kind == 2   ? 3 * y - 1.5
           : kind == 3 ? std::sin(frequency * y)
           : kind == 4 ? (y > 0.37 ? 1 : -1)
                       : effects[std::lround(y)];
  };
}

// The response is normal, log-normal over decades, Poisson, an event, or a claim that may be zero.
World RandomWorld(Random& random) {
  World world;
  const Regression f = RandomSignal(world, random);
  const int kind = random.Integer(0, 4);
  const double size = random.LogUniform(0.5, kind <= 1 ? 4 : 1.3);
  const double offset = random.Uniform(-2, 2);
  const Regression mean = world.mean = [=](double y) {
    const double link = offset + size * f(y);
    return kind == 0 ? link : kind == 3 ? 1 / (1 + std::exp(-link)) : std::exp(link);
  };
  world.variance = [=](double y) {
    const double m = mean(y);
    return std::array{1.0, m * m * std::expm1(0.25), m, m * (1 - m), m * m * (1.5 / 0.3 - 1)}[kind];
  };
  world.target = [=](const Point& y, Random& r) {
    const double m = mean(y[0]);
    if (kind == 0) return m + r.Normal();
    if (kind == 1) return m * std::exp(r.Normal() / 2 - 0.125);
    if (kind == 2) return Poisson(m, r);
    if (kind == 3) return r.Chance(m) ? 1.0 : 0.0;
    return r.Chance(0.3) ? m / 0.3 * r.Gamma(2) / 2 : 0;
  };
  return world;
}

Regression GroupMeans(const Samples& rows, const std::function<double(double)>& group) {
  std::map<double, std::pair<double, double>> sums;
  for (std::int64_t i = 0; i < rows.size(); ++i) {
    auto& [sum, count] = sums[group(rows.given[0][i])];
    sum += rows.target[i];
    ++count;
  }
  const double overall =
      std::reduce(rows.target.begin(), rows.target.end()) / static_cast<double>(rows.size());
  return [=](double y) {
    const auto found = sums.find(group(y));
    return found == sums.end() ? overall : found->second.first / found->second.second;
  };
}

// Of trees that cut evenly, each from another start.
Regression Forest(const Samples& rows, double leaves) {
  constexpr int kTrees = 8;
  const double width = std::ranges::max(rows.given[0]) / leaves;
  std::vector<Regression> trees;
  for (int t = 0; t < kTrees; ++t)
    trees.push_back(GroupMeans(
        rows, [=](double y) { return std::floor(y / width + static_cast<double>(t) / kTrees); }));
  return [trees](double y) {
    double sum = 0;
    for (const Regression& tree : trees) sum += tree(y) / kTrees;
    return sum;
  };
}

// By Newton's method.
Regression PoissonRegression(const Samples& rows) {
  const double scale = std::ranges::max(rows.given[0]);
  Eigen::Vector2d beta(std::log(std::ranges::max(rows.target)), 0);
  for (int iteration = 0; iteration < 40; ++iteration) {
    Eigen::Matrix2d hessian = Eigen::Matrix2d::Zero();
    Eigen::Vector2d gradient = Eigen::Vector2d::Zero();
    for (std::int64_t i = 0; i < rows.size(); ++i) {
      const Eigen::Vector2d terms(1, rows.given[0][i] / scale);
      const double mean = std::exp(terms.dot(beta));
      hessian += mean * terms * terms.transpose();
      gradient += (rows.target[i] - mean) * terms;
    }
    beta += hessian.inverse() * gradient;
  }
  return [=](double y) { return std::exp(beta[0] + beta[1] * y / scale); };
}

// --test_env=TABLES=300 makes the long run.
TEST_CASE("No simple peer has far better means") {
  const char* const tables = std::getenv("TABLES");
  for (int trial = 0; trial < (tables == nullptr ? 24 : std::stoi(tables)); ++trial) {
    CAPTURE(trial);
    Random random{9, static_cast<std::uint64_t>(trial)};
    const World world = RandomWorld(random);
    const Samples rows =
        MadeUp(static_cast<int>(random.LogUniform(600, 4000)), world.givens, world.target, trial);
    const FittedMethod fit =
        FitMethod(Canonical(rows), {.category = {world.category}, .effort = Effort::kQuick});
    // The squared error of the means, in units of each row's own variance.
    const auto error = [&](const std::function<double(const Point&)>& mean) {
      constexpr int kRows = 400;
      double sum = 0;
      for (int i = 0; i < kRows; ++i) {
        const Point y = rows.Given(i);
        sum += std::pow(mean(y) - world.mean(y[0]), 2) / world.variance(y[0]) / kRows;
      }
      return sum;
    };
    std::vector<Regression> peers = {GroupMeans(rows, std::identity())};
    if (!world.category) {
      for (const double leaves : {4, 16, 64, 256}) peers.push_back(Forest(rows, leaves));
      if (std::ranges::min(rows.target) >= 0) peers.push_back(PoissonRegression(rows));
    }
    double best = INFINITY;
    for (const Regression& peer : peers)
      best = std::min(best, error([&](const Point& y) { return peer(y[0]); }));
    // An error of 0.02 costs about 0.01 nats.
    CHECK(error([&](const Point& y) { return fit.At(y).Mean(); }) < 2 * best + 0.02);
  }
}

}  // namespace
}  // namespace condop::estimator
