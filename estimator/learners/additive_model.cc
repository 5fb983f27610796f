#include "estimator/learners/additive_model.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/interrupt.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;

constexpr std::array kCentres = {-1.8F, -0.9F, 0.0F, 0.9F, 1.8F};
constexpr Index kBumps = std::ssize(kCentres);
constexpr Index kMostCurved = 40;
constexpr int kIterations = 8;
constexpr double kPull = 0.3;  // In degrees of freedom.

// The features, the bumps and a constant.
Matrix Terms(const MatrixRef& features, Index curved) {
  Matrix terms(features.rows(), features.cols() + kBumps * curved + 1);
  terms.leftCols(features.cols()) = features;
  for (Index k = 0; k < kBumps; ++k) {
    const Matrix squares = (features.leftCols(curved).array() - kCentres[k]).square();
    terms.middleCols(features.cols() + k * curved, curved) =
        Matrix((-0.5F * squares.array()).max(-30).exp());
  }
  terms.rightCols(1).setOnes();
  return terms;
}

}  // namespace

float AdditiveModel::At(const MatrixRef& features) const {
  return (Terms(features, curved) * coefficients)(0, 0);
}

void AdditiveModel::Check(Index features) const {
  Require(curved >= 0 && curved <= features && coefficients.cols() == 1 &&
              coefficients.rows() == features + kBumps * curved + 1,
          "the additive model's terms are wrong");
}

AdditiveFit FitAdditive(const Matrix& features, Index numbers, const std::vector<int>& owners,
                        const TrainingSet& set) {
  const auto rows = std::span(set.order).first(std::min<Index>(set.size(), 2 * set.scored));
  const Index curved = numbers <= kMostCurved ? numbers : 0;
  const Eigen::VectorXf roots = set.weights(rows).max(1e-20F).sqrt();
  const Matrix terms =
      roots.asDiagonal() * Terms(Matrix(features(rows, Eigen::placeholders::all)), curved);
  const Eigen::VectorXd z = (roots.array() * set.target.value(rows)).cast<double>();
  const Index size = terms.cols();
  Matrix product;
  MultiplyTransposed(terms, terms, product);
  const MatrixXd gram = product.cast<double>();
  const Eigen::VectorXd moments = (terms.transpose() * z.cast<float>()).cast<double>();
  const double count = roots.squaredNorm();

  // Each given has a group of linear terms and one of bumps. A group's variance is drawn towards
  // that of all its kind, which is what counts when the effects are many and weak.
  const int givens = std::ranges::max(owners) + 1;
  std::vector<int> group(owners);
  for (Index k = 0; k < kBumps * curved; ++k) group.push_back(givens + owners[k % curved]);
  ArrayXd precision = ArrayXd::Constant(size, 20);
  precision[size - 1] = 1e-3;
  double noise = 0.5;
  MatrixXd inverse;
  Eigen::VectorXd mean;
  for (int iteration = 0; iteration < (size > 400 ? kIterations / 2 : kIterations); ++iteration) {
    CheckInterrupt();
    MatrixXd system = gram;
    // The second term is above the rounding of the Gram matrix.
    system.diagonal().array() += noise * precision + 1e-5 * count;
    inverse = system.llt().solve(MatrixXd::Identity(size, size));
    mean = inverse * moments;
    const ArrayXd determined = (1 - noise * precision * inverse.diagonal().array()).max(1e-6);
    noise = std::max(z.squaredNorm() - mean.dot(2 * moments - gram * mean), 1e-6 * count) /
            std::max(1.0, count - determined.sum());
    ArrayXd squares = ArrayXd::Zero(2L * givens);
    ArrayXd freedom = squares;
    for (Index k = 0; k + 1 < size; ++k) {
      squares[group[k]] += mean[k] * mean[k];
      freedom[group[k]] += determined[k];
    }
    for (Index k = 0; k + 1 < size; ++k) {
      const Index first = group[k] < givens ? 0 : givens;
      const double usual =
          (squares.segment(first, givens).sum() + 1e-8) / freedom.segment(first, givens).sum();
      precision[k] = (freedom[group[k]] + kPull) / (squares[group[k]] + kPull * usual);
    }
  }

  AdditiveFit fit{{static_cast<std::int32_t>(curved), mean.cast<float>()}};
  const auto scored = terms.topRows(set.scored);
  Multiply(scored, Matrix(inverse.cast<float>()), product);
  const Eigen::ArrayXf leverage =
      product.cwiseProduct(scored).rowwise().sum().array().max(0).min(0.95F);
  const Eigen::ArrayXf own = set.target.value(rows.first(set.scored));
  const Eigen::ArrayXf fitted =
      (scored * fit.model.coefficients).array().col(0) / roots.head(set.scored).array();
  fit.means = own - (own - fitted) / (1 - leverage);
  return fit;
}

}  // namespace condop::estimator
