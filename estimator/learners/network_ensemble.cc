#include "estimator/learners/network_ensemble.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/interrupt.h"
#include "base/parallel.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::placeholders::all;

constexpr Index kMostExpanded = 32;  // Numbers that get sinusoids and principal components.
constexpr Index kMostValidated = 8000;
constexpr float kLossCap = 20;
constexpr float kMostGradient = 2;
constexpr double kMinorVariance = 0.2;
constexpr int kSinusoids = 4;
// These are for 1,000 rows, and fall as the fourth root of more.
constexpr float kRate = 0.03F;
constexpr float kDecay = 0.15F;
constexpr float kWarmUpSteps = 20;
constexpr float kGatePenalty = 12;  // Against the sum of the rows' losses.

// The directions in which the numbers vary little, each scaled to a deviation of one half.
Matrix MinorComponents(const Matrix& features, Index numbers, const TrainingSet& set) {
  if (numbers > kMostExpanded || numbers == 0) return {};
  const Eigen::MatrixXd some =
      features(std::span(set.order).first(set.scored), Eigen::seqN(0, numbers)).cast<double>();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(some.transpose() * some /
                                                              static_cast<double>(some.rows()));
  const Index count =
      some.rows() < 5 * numbers ? 0 : (solver.eigenvalues().array() < kMinorVariance).count();
  const Eigen::VectorXd scales =
      0.5 * (solver.eigenvalues().head(count).array().max(0) + 1e-4).rsqrt();
  return (solver.eigenvectors().leftCols(count) * scales.asDiagonal()).cast<float>();
}

std::vector<Matrix*> Parts(MixtureNetwork& network) {
  std::vector<Matrix*> parts;
  for (Matrix& weights : network.weights) parts.push_back(&weights);
  for (Matrix& biases : network.biases) parts.push_back(&biases);
  if (network.phases.size() > 0) parts.insert(parts.end(), {&network.frequencies, &network.phases});
  return parts;
}

// Of the mixtures truncated to any box, so that they need not bend to its edges. The normaliser has
// a power short of 1, or a component could drift outside at no cost and take the mean with it.
ArrayXf Losses(const Matrix& outputs, const TargetScores& target, std::span<const Index> rows,
               Matrix* gradient = nullptr) {
  constexpr float kPower = 0.9F;
  ArrayXf losses = IntervalLosses(outputs, target.lower(rows), target.upper(rows), gradient);
  if (!target.box) return losses;
  const auto each = [&](double z) {
    return ArrayXf::Constant(losses.size(), static_cast<float>(z));
  };
  Matrix of_box;
  losses -= kPower * IntervalLosses(outputs, each(target.box->lower), each(target.box->upper),
                                    gradient == nullptr ? nullptr : &of_box);
  if (gradient != nullptr) *gradient -= kPower * of_box;
  return losses;
}

// AdamW, for one matrix.
class Adam {
 public:
  explicit Adam(const Matrix& weights)
      : mean_(Matrix::Zero(weights.rows(), weights.cols())), square_(mean_) {}

  // It overwrites the gradient.
  void Step(Matrix& gradient, float rate, float decay, Matrix& weights) {
    constexpr float kMeanMemory = 0.9F;
    constexpr float kSquareMemory = 0.98F;
    mean_bias_ += (1 - kMeanMemory) * (1 - mean_bias_);
    square_bias_ += (1 - kSquareMemory) * (1 - square_bias_);
    kernels::BestSimd().adam({gradient.data(), mean_.data(), square_.data(), gradient.size(),
                              kMeanMemory, kSquareMemory,
                              rate * std::sqrt(square_bias_) / mean_bias_});
    weights = (1 - rate * decay) * weights - gradient;
  }

 private:
  Matrix mean_, square_;
  float mean_bias_ = 0;
  float square_bias_ = 0;
};

// Trains one network. Its first layer is the gates times `ungated_`.
class Trainer {
 public:
  Trainer(const Matrix& features, const Matrix& minor, const TrainingSet& set,
          const NetworkOptions& options, int fold)
      : features_(features),
        set_(set),
        options_(options),
        random_{7, static_cast<std::uint64_t>(fold)},
        rows_(set.Kept(fold)),
        network_(RandomNetwork(features.cols(), minor, kSinusoids, options.width, random_)),
        average_(network_),
        gradient_(network_),
        ungated_(network_.weights[0]),
        gates_(Matrix::Ones(1, features.cols() + minor.cols())),
        gate_optimizer_(gates_) {
    for (const Matrix* part : Parts(network_)) optimizers_.emplace_back(*part);
    if (!set.weighted) return;
    for (const Index row : rows_)
      cumulative_.push_back((cumulative_.empty() ? 0 : cumulative_.back()) + set.weights[row]);
  }

  void TrainUntil(int end) {
    for (; step_ < end; ++step_) {
      CheckInterrupt();
      Differentiate();
      Update();
    }
  }

  [[nodiscard]] const MixtureNetwork& average() const { return average_; }

 private:
  // In proportion to the weights, or else epoch by epoch.
  Index NextRow() {
    if (set_.weighted)
      return rows_[std::lower_bound(cumulative_.begin(), cumulative_.end() - 1,
                                    random_.Uniform() * cumulative_.back()) -
                   cumulative_.begin()];
    if (next_ == rows_.size()) next_ = 0;
    std::swap(rows_[next_],
              rows_[next_ + static_cast<std::size_t>(random_.Uniform() *
                                                     static_cast<double>(rows_.size() - next_))]);
    return rows_[next_++];
  }

  void Differentiate() {
    const Index size = std::min<Index>(options_.batch, std::ssize(rows_));
    batch_.resize(size, features_.cols());
    std::vector<Index> rows(size);
    for (Index i = 0; i < size; ++i) batch_.row(i) = features_.row(rows[i] = NextRow());
    Losses(pass_.Forward(network_, batch_, /*slopes=*/true), set_.target, rows, &of_outputs_);
    of_outputs_ /= static_cast<float>(size);
    pass_.Backward(network_, of_outputs_, gradient_);
  }

  // A sinusoid has the gate of its number.
  [[nodiscard]] Index GateOf(Index input) const {
    return input < gates_.cols() ? input : (input - gates_.cols()) % network_.minor.rows();
  }

  void Update() {
    const std::vector<Matrix*> parts = Parts(network_);
    const std::vector<Matrix*> gradients = Parts(gradient_);
    Matrix of_gates = Matrix::Zero(1, gates_.cols());
    for (Index i = 0; i < ungated_.rows(); ++i) {
      of_gates(0, GateOf(i)) += gradient_.weights[0].row(i).dot(ungated_.row(i));
      gradient_.weights[0].row(i) *= gates_(0, GateOf(i));
    }
    float squares = 0;
    for (const Matrix* gradient : gradients) squares += gradient->squaredNorm();
    if (!std::isfinite(squares)) return;
    const float clip = std::min(1.0F, kMostGradient / std::sqrt(squares + 1e-20F));
    of_gates = clip * (of_gates + penalty_ * gates_.cwiseSign());

    const float done = static_cast<float>(step_) / static_cast<float>(options_.steps);
    const float rate =
        kRate * slowing_ *
        std::min({1.0F, static_cast<float>(step_ + 1) / kWarmUpSteps, 2 * (1 - done)});
    gate_optimizer_.Step(of_gates, 1.5F * rate, 0, gates_);
    for (std::size_t k = 0; k < parts.size(); ++k) {
      if (clip < 1) *gradients[k] *= clip;
      optimizers_[k].Step(*gradients[k], rate, k < MixtureNetwork::kLayers ? kDecay * slowing_ : 0,
                          k == 0 ? ungated_ : *parts[k]);
    }
    for (Index i = 0; i < ungated_.rows(); ++i)
      network_.weights[0].row(i) = gates_(0, GateOf(i)) * ungated_.row(i);

    const float share = std::max(0.02F, 4 / static_cast<float>(step_ + 4));
    const std::vector<Matrix*> averages = Parts(average_);
    for (std::size_t k = 0; k < parts.size(); ++k)
      *averages[k] += share * (*parts[k] - *averages[k]);
  }

  const Matrix& features_;
  const TrainingSet& set_;
  NetworkOptions options_;
  Random random_;
  std::vector<Index> rows_;
  std::vector<double> cumulative_;
  std::size_t next_ = 0;
  MixtureNetwork network_, average_, gradient_;
  Matrix ungated_, gates_, batch_, of_outputs_;
  Adam gate_optimizer_;
  std::vector<Adam> optimizers_;
  NetworkPass pass_;
  int step_ = 0;
  float penalty_ = kGatePenalty / (set_.weights.sum() + 100);
  float slowing_ = std::pow(std::max(1.0F, set_.weights.sum() / 1000), -0.25F);
};

}  // namespace

Matrix OutOfFold(const std::vector<MixtureNetwork>& networks, const Matrix& features) {
  const Index folds = std::ssize(networks);
  Matrix outputs(features.rows(), kOutputs);
  ParallelFor(std::min(folds, features.rows()), [&](Index fold) {
    const auto rows = Eigen::seq(fold, features.rows() - 1, folds);
    outputs(rows, all) = networks[fold].Outputs(Matrix(features(rows, all)));
  });
  return outputs;
}

ArrayXf OutOfFoldLosses(const std::vector<MixtureNetwork>& networks, const Matrix& features,
                        const TrainingSet& set) {
  const auto rows = std::span(set.order).first(features.rows());
  return Losses(OutOfFold(networks, features), set.target, rows).min(kLossCap);
}

std::vector<MixtureNetwork> FitNetworks(const Matrix& features, Index numbers,
                                        const TrainingSet& set, const NetworkOptions& options,
                                        const std::function<void(int)>& progress) {
  const Matrix minor = MinorComponents(features, numbers, set);
  std::vector<Trainer> trainers;
  trainers.reserve(set.folds);
  for (int fold = 0; fold < set.folds; ++fold)
    trainers.emplace_back(features, minor, set, options, fold);
  const auto validated = std::span(set.order).first(std::min(set.scored, kMostValidated));
  const Matrix held_out = features(validated, all);

  std::vector<MixtureNetwork> best;
  double least = INFINITY;
  int best_step = 0;
  int step = 0;
  const int patience = 40 + options.steps / 20;
  while (step < options.steps && step <= best_step * 3 / 2 + patience) {
    step = std::min(options.steps, step + std::clamp(step / 6, 4, std::max(4, options.steps / 20)));
    ParallelFor(set.folds, [&](Index fold) { trainers[fold].TrainUntil(step); });
    std::vector<MixtureNetwork> networks;
    for (const Trainer& trainer : trainers) networks.push_back(trainer.average());
    const double loss =
        (OutOfFoldLosses(networks, held_out, set) * set.weights(validated)).cast<double>().sum();
    // A later step wins a near tie, since the ensemble overfits less than its members do.
    if (loss < least + 0.3 * std::sqrt(set.weights(validated).sum()) || best.empty()) {
      least = std::min(loss, least);
      best_step = step;
      best = std::move(networks);
    }
    progress(step);
  }
  if (step < options.steps) progress(options.steps);
  return best;
}

}  // namespace condop::estimator
