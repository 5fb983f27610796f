#include "experiments/filtering/methods.h"
#include "experiments/filtering/two_modes.h"
#include "tools/testing/testing.h"

namespace condop::experiments {
namespace {

TEST_CASE("The Kalman filter has its published error on Lorenz-63, and particles do better") {
  const double kalman = RunLorenz(TunedKalman(100, 200).make(), 100, 4000, 1).Errors().mean();
  CHECK(kalman == testing::Near(0.485, 0.04));
  CHECK(RunLorenz(TunedParticles(250, 200).make(), 250, 4000, 1).Errors().mean() < 0.75 * kalman);
}

TEST_CASE("Our filter keeps the truth, and is ahead of the Kalman filter") {
  const Tracks ours = RunLorenz(OurFilter().make(), 100, 200, 1);
  CHECK(!ours.Lost());
  CHECK(ours.Errors().mean() <
        0.85 * RunLorenz(TunedKalman(100, 200).make(), 100, 200, 1).Errors().mean());
}

TEST_CASE("A filter that ignores its observations counts as lost") {
  const auto free = [](Eigen::MatrixXd& members, const Eigen::RowVector3d&, Random&) {
    return Eigen::RowVector3d(members.row(0));
  };
  CHECK(RunLorenz(free, 10, 200, 1).Lost());
}

TEST_CASE("An observation of a magnitude leaves two modes") {
  const std::vector<Posterior> posteriors = TwoModes(500, 1);
  CHECK(posteriors[1].distance < 0.3);
  CHECK(posteriors[1].members.col(0).cwiseAbs().minCoeff() > 1);
}

}  // namespace
}  // namespace condop::experiments
