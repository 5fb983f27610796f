#include <cmath>

#include "estimator/learners/forest.h"
#include "estimator/learners/mixture_network.h"
#include "estimator/learners/pool.h"
#include "estimator/learners/summary_lattice.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using testing::Near;

TargetGrid EvenGrid(int cells) {
  TargetGrid grid{.edges = {-6}};
  for (int c = 0; c < cells; ++c) {
    grid.lower.push_back(grid.edges.back());
    grid.upper.push_back(grid.edges.emplace_back(-6 + 12.0F * static_cast<float>(c + 1) /
                                                          static_cast<float>(cells)));
  }
  return grid;
}

TEST_CASE("A network's gradient agrees with finite differences") {
  Random random{1};
  const auto normal = [&] { return static_cast<float>(random.Normal()); };
  MixtureNetwork network = RandomNetwork(4, Matrix::Constant(3, 1, 0.3F), 2, 16, random);
  network.weights.back() *= 10;
  const Matrix features = Matrix::NullaryExpr(6, 4, normal);
  const ArrayXf lower{{-kFar, -0.5F, 0.1F, 0.3F, 1, -2}};
  const ArrayXf upper{{0, 0.5F, 0.11F, kFar, 1.001F, -1}};
  NetworkPass pass;
  Matrix of_outputs;
  MixtureNetwork gradient = network;
  IntervalLosses(pass.Forward(network, features, /*slopes=*/true), lower, upper, &of_outputs);
  pass.Backward(network, of_outputs, gradient);

  const auto compare = [&](Matrix& values, const Matrix& slopes) {
    const Matrix start = values;
    const Matrix direction = Matrix::NullaryExpr(values.rows(), values.cols(), normal).normalized();
    const auto loss = [&](float step) {
      values = start + step * direction;
      return IntervalLosses(network.Outputs(features), lower, upper).sum();
    };
    CHECK((loss(0.01F) - loss(-0.01F)) / 0.02 == Near(slopes.cwiseProduct(direction).sum(), 2e-3));
    values = start;
  };
  for (int l = 0; l < MixtureNetwork::kLayers; ++l) {
    compare(network.weights[l], gradient.weights[l]);
    compare(network.biases[l], gradient.biases[l]);
  }
  compare(network.frequencies, gradient.frequencies);
  compare(network.phases, gradient.phases);
}

TEST_CASE("A mixture's masses and losses are those of the logistic, far into its tails") {
  Matrix outputs = Matrix::Zero(1, kOutputs);
  outputs.middleCols(kComponents, kComponents).setOnes();
  const auto exact = [](double a, double b) {
    return 1 / (1 + std::exp(a - 1)) - 1 / (1 + std::exp(b - 1));
  };
  const ArrayXf masses = LogisticMixture(outputs.data()).Masses({0, 2, 25, 26});
  CHECK(masses[0] == Near(exact(0, 2), 1e-6));
  CHECK(masses[2] / exact(25, 26) == Near(1, 1e-4));
  CHECK(IntervalLosses(outputs, ArrayXf::Constant(1, 25), ArrayXf::Constant(1, 26))[0] ==
        Near(-std::log(exact(25, 26)), 1e-4));
}

TEST_CASE("The pool of two independent opinions on a normal is their product") {
  const TargetGrid grid = EvenGrid(120);
  const ArrayXf z = grid.Centres();
  Random random{2};
  std::vector<Matrix> log_densities;
  std::vector<Index> cells;
  for (int i = 0; i < 4000; ++i) {
    // Each member sees x with an error of variance 1, and the third sees nothing.
    const double x = random.Uniform(-3, 3);
    Matrix& members = log_densities.emplace_back(3, z.size());
    for (int j = 0; j < 3; ++j) {
      const auto centre = static_cast<float>((j < 2 ? x : 0) + random.Normal());
      members.row(j) = (z.abs() < 3).select(-(z - centre).square() / 2, -40).matrix().transpose();
    }
    cells.push_back(grid.Locate(x));
  }
  const std::vector<float> weights =
      PoolingWeights(log_densities, grid.Widths(), cells, ArrayXf::Ones(4000), {0.4F, 0.4F, 0.4F});
  CHECK(weights[0] == Near(1, 0.08));
  CHECK(weights[1] == Near(1, 0.08));
  CHECK(weights[2] == Near(0, 0.03));
}

TEST_CASE("A grid's distribution and its smoother keep every mass") {
  TargetGrid grid = EvenGrid(12);
  grid.upper[0] = grid.lower[0] = grid.lower[1];
  Random random{3};
  ArrayXf masses =
      ArrayXf::NullaryExpr(12, [&] { return static_cast<float>(random.LogUniform(1e-4, 1)); });
  masses /= masses.sum();
  CHECK((grid.Masses(grid.Distribution(masses)) - masses).abs().maxCoeff() < 1e-6);
  CHECK((KernelSmoother(EvenGrid(12)).Each(masses).rowwise().sum() - 1).abs().maxCoeff() < 1e-5);
}

TEST_CASE("The lattice follows a law that moves and widens, from few exact answers") {
  const ArrayXf z = ArrayXf::LinSpaced(300, -8, 8);
  int calls = 0;
  const auto logistic = [&](const Point& at) {
    ++calls;
    const ArrayXf t = (z - static_cast<float>(at[0])) / static_cast<float>(std::exp(at[1]));
    return ArrayXf((t / 2).cosh().square().inverse());
  };
  const SummaryLattice lattice({{-3, 3}, {1, 1}}, {{-1.2, -0.4}, {1, 1}});
  const auto distance = [&](const Point& at) {
    const ArrayXf p = lattice.At(at, logistic);
    const ArrayXf q = logistic(at);
    return (p / p.sum() - q / q.sum()).abs().sum();
  };
  constexpr int kRows = 5000;
  Random random{5};
  for (int i = 0; i < kRows; ++i)
    REQUIRE(distance({random.Uniform(-1, 1), random.Uniform(-1, -0.6)}) < 1e-3);
  CHECK(calls - kRows < kRows / 4);
  for (const Point& beyond : {Point{0, -1.5}, Point{0, 0}, Point{6, -0.8}})
    CHECK(distance(beyond) == 0);
}

}  // namespace
}  // namespace condop::estimator
