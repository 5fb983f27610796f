// A mixture density network (Bishop, 1994): a residual MLP that gives a mixture of logistics for z,
//
//   P(a < z < b | y) = sum_k w_k [S((b - m_k) / s_k) - S((a - m_k) / s_k)],   S(t) = 1 / (1 +
//   e^-t).
//
// Its input is the features, the numbers' minor principal components, which expose the difference
// of close givens, and learned sinusoids of each number (Gorishniy et al., 2022).
#pragma once

#include <array>
#include <cstdint>

#include "base/random.h"
#include "estimator/learners/matrix.h"

namespace condop::estimator {

inline constexpr int kComponents = 5;
// A row of outputs has the components' logits, means and log scales, and is padded to a vector.
inline constexpr int kOutputs = 16;

struct MixtureNetwork {
  static constexpr int kLayers = 4;

  Matrix minor;        // [numbers, components].
  Matrix frequencies;  // [1, sinusoids]; the j-th is of the number j mod minor.rows().
  Matrix phases;
  std::array<Matrix, kLayers> weights;
  std::array<Matrix, kLayers> biases;

  [[nodiscard]] Eigen::Index features() const {
    return weights[0].rows() - minor.cols() - frequencies.cols();
  }
  [[nodiscard]] Matrix Outputs(const MatrixRef& features) const;

  void Validate() const;
};

[[nodiscard]] MixtureNetwork RandomNetwork(Eigen::Index features, const Matrix& minor,
                                           int sinusoids, int width, Random& random);

// A forward pass that remembers what the backward one needs.
class NetworkPass {
 public:
  const Matrix& Forward(const MixtureNetwork& network, const MatrixRef& features, bool slopes);
  // From the loss's gradient in the outputs, to that in every weight.
  void Backward(const MixtureNetwork& network, const Matrix& of_outputs, MixtureNetwork& gradient);

 private:
  std::array<Matrix, MixtureNetwork::kLayers + 1> values_;  // Each layer's input, and the outputs.
  std::array<Matrix, MixtureNetwork::kLayers - 1> slopes_;
  Matrix numbers_, sines_, cosines_, scratch_, transposed_, back_, through_;
};

// -log P(lower < z < upper) of each row. Fills any `gradient` with that of their sum in the
// outputs.
Eigen::ArrayXf IntervalLosses(const Matrix& outputs, const Eigen::ArrayXf& lower,
                              const Eigen::ArrayXf& upper, Matrix* gradient = nullptr);

// The mixture of one row of outputs.
struct LogisticMixture {
  using Components = Eigen::Array<float, kComponents, 1>;

  explicit LogisticMixture(const float* outputs);

  [[nodiscard]] float Mean() const { return (weights * means).sum(); }
  // About the mean absolute deviation.
  [[nodiscard]] float Spread() const;
  // Between neighbouring edges, with a small relative error in both tails.
  [[nodiscard]] Eigen::ArrayXf Masses(const std::vector<float>& edges) const;

  Components weights;
  Components means;
  Components scales;
};

}  // namespace condop::estimator
