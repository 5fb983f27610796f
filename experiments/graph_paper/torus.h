// The learning problem of the graph paper's appendix J: random fields on the 2-torus, and a frozen
// random FNO that maps them. The paper's values were lost, so these are ours.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <memory>

#include "base/random.h"
#include "io/json.h"
#include "neural/kernels/runtime.h"

namespace condop::experiments {

struct TorusData {
  int frequencies = 4;  // |k_i| is at most this, with variance (1 + |k|^2)^-2.
  int grid = 64;        // The teacher's.
  int teacher_modes = 4;
  int teacher_width = 8;
  std::uint64_t teacher_seed = 0;
  int points = 256;  // N.
  int queries = 64;  // M, or 0 for the same-domain model.

  CONDOP_SETTINGS(TorusData, frequencies, grid, teacher_modes, teacher_width, teacher_seed, points,
                  queries)
};

enum class Sampling : std::uint8_t { kGrid, kJittered, kUniform, kGaussian };

// Columns in [0, 1)^2. A grid has the nearest square to `count`. The Gaussian has a standard
// deviation of 0.2 about the centre, and wraps around.
[[nodiscard]] Eigen::Matrix2Xd SamplePoints(Sampling sampling, int count, Random& random);

// One input function, with sup norm 1 on the grid, and the teacher's output.
struct TorusPair {
  [[nodiscard]] Eigen::VectorXd Input(const Eigen::Matrix2Xd& points) const;
  // Bilinear between the grid's nodes.
  [[nodiscard]] Eigen::VectorXd Output(const Eigen::Matrix2Xd& points) const;

  Eigen::MatrixXcd coefficients;
  Eigen::MatrixXd input;
  Eigen::MatrixXd output;
};

// A one-layer FNO that does not see its coordinates, which would break the torus's symmetry. Its
// outputs have their mean over all inputs subtracted, and are scaled to a mean square of 1.
class Teacher {
 public:
  explicit Teacher(const TorusData& data);

  [[nodiscard]] TorusPair Draw(Random& random) const;

 private:
  TorusData data_;
  std::shared_ptr<const kernels::Runtime> runtime_;
  Eigen::MatrixXcd waves_;
  double mean_ = 0;
  double scale_ = 1;
};

}  // namespace condop::experiments
