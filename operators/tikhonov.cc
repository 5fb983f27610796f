#include "operators/tikhonov.h"

#include <cmath>

#include "base/error.h"

namespace condop::operators {

Tikhonov::Tikhonov(int dimension, Eigen::Index modes, std::optional<double> alpha, double order)
    : basis_(dimension, modes), penalties_(basis_.eigenvalues().pow(order)) {
  penalties_ *= alpha.value_or(1 / (static_cast<double>(modes) * penalties_[modes - 1]));
  Require(order >= 0 && (penalties_ >= 0).all(), "alpha and the order must not be negative");
}

Eigen::MatrixXd Tikhonov::Coefficients(const GraphMeasure& mu) const {
  return basis_.Coefficients(mu.nodes().points(), mu.Masses()) *
         (1 + penalties_).inverse().matrix().asDiagonal();
}

double SmoothClip(double t, double level) {
  Require(level > 0, "the clip's level must be positive, not {}", level);
  const double half = level / 2;
  return std::abs(t) <= half ? t : std::copysign(half * (1 + std::tanh(std::abs(t) / half - 1)), t);
}

GraphMeasure Represent(const SpectralOperator& a, const Tikhonov& tikhonov, double level,
                       const GraphMeasure& mu) {
  const Eigen::MatrixXd image =
      tikhonov.basis().Evaluate(a(tikhonov.Coefficients(mu)), mu.nodes().points());
  return {mu.nodes(),
          Eigen::MatrixXd(image.unaryExpr([=](double t) { return SmoothClip(t, level); }))};
}

}  // namespace condop::operators
