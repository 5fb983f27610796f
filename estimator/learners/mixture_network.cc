#include "estimator/learners/mixture_network.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;

constexpr int kLast = MixtureNetwork::kLayers - 1;
constexpr float kLeastLogScale = -8;
constexpr float kMostLogScale = 2;
constexpr double kFrequency = 0.5;  // The deviation of the first frequencies.
constexpr float kSineSize = 0.5;
constexpr float kMinorReach = 3;

Matrix Gaussian(Index rows, Index columns, double deviation, Random& random) {
  Matrix matrix(rows, columns);
  for (float& value : std::span(matrix.data(), matrix.size()))
    value = static_cast<float>(deviation * random.Normal());
  return matrix;
}

}  // namespace

MixtureNetwork RandomNetwork(Index features, const Matrix& minor, int sinusoids, int width,
                             Random& random) {
  MixtureNetwork network{minor, Gaussian(1, sinusoids * minor.rows(), kFrequency, random)};
  network.phases = Gaussian(1, network.frequencies.cols(), std::numbers::pi, random);
  for (int l = 0; l <= kLast; ++l) {
    const Index in = l == 0 ? features + minor.cols() + network.phases.cols() : width;
    const Index out = l == kLast ? kOutputs : width;
    network.weights[l] = Gaussian(in, out, (l == kLast ? 0.05 : 0.5) / std::sqrt(in), random);
    network.biases[l] = Matrix::Zero(1, out);
  }
  for (int k = 0; k < kComponents; ++k) {
    network.biases[kLast](0, kComponents + k) =
        std::lerp(-0.6F, 0.6F, static_cast<float>(k) / (kComponents - 1));
    network.biases[kLast](0, 2 * kComponents + k) = static_cast<float>(random.Uniform(-1.2, -0.6));
  }
  return network;
}

Matrix MixtureNetwork::Outputs(const MatrixRef& features) const {
  return NetworkPass().Forward(*this, features, /*slopes=*/false);
}

void MixtureNetwork::Validate() const {
  const Index width = weights[0].cols();
  bool valid = features() >= std::max<Index>(1, minor.rows()) && frequencies.rows() == 1 &&
               phases.rows() == 1 && phases.cols() == frequencies.cols() &&
               phases.cols() % std::max<Index>(1, minor.rows()) == 0 &&
               (minor.rows() > 0 || phases.cols() == 0) && width > 0;
  for (int l = 0; l <= kLast; ++l) {
    valid = valid && (l == 0 || weights[l].rows() == width) &&
            weights[l].cols() == (l == kLast ? kOutputs : width) && biases[l].rows() == 1 &&
            biases[l].cols() == weights[l].cols();
  }
  Require(valid, "a network's layers do not fit together");
}

const Matrix& NetworkPass::Forward(const MixtureNetwork& network, const MatrixRef& features,
                                   bool slopes) {
  const kernels::Simd& simd = kernels::BestSimd();
  const Index rows = features.rows();
  const Index numbers = network.minor.rows();
  const Index sinusoids = network.phases.cols();
  Matrix& input = values_[0];
  input.resize(rows, network.weights[0].rows());
  input.leftCols(features.cols()) = features;
  if (network.minor.cols() > 0) {
    Multiply(features.leftCols(numbers), network.minor, scratch_);
    input.middleCols(features.cols(), scratch_.cols()) =
        scratch_.cwiseMax(-kMinorReach).cwiseMin(kMinorReach);
  }
  if (sinusoids > 0) {
    numbers_.resize(rows, sinusoids);
    for (Index first = 0; first < sinusoids; first += numbers)
      numbers_.middleCols(first, numbers) = features.leftCols(numbers);
    sines_.resize(rows, sinusoids);
    cosines_.resize(rows, sinusoids);
    simd.multiply_elements({rows,
                            sinusoids,
                            {numbers_.data(), sinusoids},
                            {network.frequencies.data(), 0},
                            {sines_.data(), sinusoids},
                            {network.phases.data(), 0}});
    simd.sine_and_cosine(sines_.data(), sines_.data(), cosines_.data(), sines_.size());
    input.rightCols(sinusoids) = kSineSize * sines_;
  }
  for (int l = 0; l <= kLast; ++l) {
    Matrix& out = values_[l + 1];
    Multiply(values_[l], network.weights[l], out, network.biases[l].data());
    if (l == kLast) break;
    if (slopes) {
      slopes_[l].resizeLike(out);
      simd.gelu_and_slope(out.data(), out.data(), slopes_[l].data(), out.size());
      if (l > 0) out += values_[l];
    } else {
      simd.gelu(out.data(), l > 0 ? values_[l].data() : nullptr, out.data(), out.size());
    }
  }
  return values_.back();
}

void NetworkPass::Backward(const MixtureNetwork& network, const Matrix& of_outputs,
                           MixtureNetwork& gradient) {
  const kernels::Simd& simd = kernels::BestSimd();
  const Index rows = of_outputs.rows();
  const Matrix ones = Matrix::Ones(1, rows);
  // `through_` is the gradient in a layer's output, and `back_` that before its activation.
  for (int l = kLast; l >= 0; --l) {
    if (l < kLast) back_ = through_.cwiseProduct(slopes_[l]);
    const Matrix& own = l == kLast ? of_outputs : back_;
    MultiplyTransposed(values_[l], own, gradient.weights[l]);
    Multiply(ones, own, gradient.biases[l]);
    if (l == 0) break;
    transposed_ = network.weights[l].transpose();
    const Index width = transposed_.cols();
    through_.resize(rows, width);
    simd.multiply({rows,
                   width,
                   own.cols(),
                   {own.data(), own.cols()},
                   {transposed_.data(), width},
                   {through_.data(), width},
                   {l == kLast ? nullptr : through_.data(), width}});
  }
  const Index sinusoids = network.phases.cols();
  if (sinusoids == 0) return;
  Multiply(back_, Matrix(kSineSize * network.weights[0].bottomRows(sinusoids).transpose()), sines_);
  sines_.array() *= cosines_.array();
  Multiply(ones, sines_, gradient.phases);
  sines_.array() *= numbers_.array();
  Multiply(ones, sines_, gradient.frequencies);
}

ArrayXf IntervalLosses(const Matrix& outputs, const ArrayXf& lower, const ArrayXf& upper,
                       Matrix* gradient) {
  constexpr float kReach = 30;  // Keeps every product a normal float.
  // A column for each component.
  ArrayXXf o = outputs.array();
  const auto part = [&](int k) { return o.middleCols(Index{k} * kComponents, kComponents); };
  ArrayXXf weights = part(0).max(-kReach).min(kReach).exp();
  weights.colwise() *= weights.rowwise().sum().inverse().eval();
  const ArrayXXf rates = (-part(2).max(kLeastLogScale).min(kMostLogScale)).exp();
  const ArrayXXf a = ((-part(1)).colwise() + lower).cwiseProduct(rates).max(-kReach).min(kReach);
  const ArrayXXf b = ((-part(1)).colwise() + upper).cwiseProduct(rates).max(-kReach).min(kReach);
  const ArrayXXf width = (rates.colwise() * (upper - lower)).min(kReach);
  // S(b) - S(a) = S(b) S(-a) (1 - e^(a - b)), which does not cancel.
  const ArrayXXf above_a = (1 + a.exp()).inverse();
  const ArrayXXf below_b = (1 + (-b).exp()).inverse();
  const ArrayXXf inside = (width < 0.02F).select(width * (1 - width / 2), 1 - (-width).exp());
  ArrayXXf shares = weights * above_a * below_b * inside;
  const ArrayXf total = shares.rowwise().sum().max(1e-30F);
  if (gradient != nullptr) {
    shares.colwise() *= total.inverse().eval();
    const ArrayXXf of_scales =
        shares * (b * (1 - below_b) - a * (1 - above_a) + width * (1 - inside) / inside);
    // A scale at its limit is only drawn back from it.
    part(2) =
        (part(2) < kLeastLogScale)
            .select(of_scales.min(0), (part(2) > kMostLogScale).select(of_scales.max(0), of_scales))
            .eval();
    part(1) = shares * (above_a - below_b) * rates;
    part(0) = weights - shares;
    o.rightCols(kOutputs - 3 * kComponents).setZero();
    *gradient = o.matrix();
  }
  return -total.log();
}

LogisticMixture::LogisticMixture(const float* outputs)
    : means(Components::Map(outputs + kComponents).max(-100).min(100)) {
  Eigen::Array<float, 2 * kComponents, 1> logs;
  logs << Components::Map(outputs).max(-30).min(30),
      Components::Map(outputs + 2L * kComponents).max(kLeastLogScale).min(kMostLogScale);
  kernels::BestSimd().exp(logs.data(), logs.size());
  weights = logs.head<kComponents>() / logs.head<kComponents>().sum();
  scales = logs.tail<kComponents>();
}

float LogisticMixture::Spread() const {
  return (weights * ((means - Mean()).square() + (1.386F * scales).square()).sqrt()).sum();
}

ArrayXf LogisticMixture::Masses(const std::vector<float>& edges) const {
  // A lighter component's tails would be denormal numbers, which are slow.
  constexpr float kLightest = 1e-10F;
  std::array<kernels::LogisticMasses::Component, kComponents> kept;
  std::size_t count = 0;
  for (int k = 0; k < kComponents; ++k) {
    if (weights[k] >= kLightest) kept[count++] = {weights[k], means[k], 1 / scales[k]};
  }
  ArrayXf masses(edges.size() - 1);
  kernels::BestSimd().logistic_masses({std::span(kept).first(count), edges, masses.data()});
  return masses;
}

}  // namespace condop::estimator
