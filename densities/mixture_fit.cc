#include "densities/mixture_fit.h"

#include <limits>

#include "base/error.h"

namespace condop::densities {

GaussianMixture FitMixture(const Eigen::MatrixXd& samples, const GaussianMixture& start,
                           double tolerance, int max_steps) {
  Require(samples.cols() > 0, "a mixture cannot be fitted to no samples");
  constexpr double kPrior = 0.01;
  GaussianMixture fit = start;
  double previous = -std::numeric_limits<double>::infinity();
  for (int step = 0; step < max_steps; ++step) {
    Eigen::ArrayXXd shares = fit.LogTerms(samples).transpose();
    const Eigen::ArrayXd peaks = shares.rowwise().maxCoeff();
    shares = (shares.colwise() - peaks).exp();
    const Eigen::ArrayXd sums = shares.rowwise().sum();
    shares.colwise() /= sums;
    const double likelihood = (peaks + sums.log()).mean();
    if (likelihood - previous < tolerance) break;
    previous = likelihood;

    const Eigen::ArrayXd counts = shares.colwise().sum().transpose() + kPrior;
    std::vector<Gaussian> parts = start.parts();
    for (Index k = 0; k < counts.size(); ++k) {
      auto& [mean, covariance] = parts[k];
      mean = (samples * shares.col(k).matrix() + kPrior * mean) / counts[k];
      const Eigen::MatrixXd centred =
          (samples.colwise() - mean) * shares.col(k).sqrt().matrix().asDiagonal();
      covariance = (centred.lazyProduct(centred.transpose()) + kPrior * covariance) / counts[k];
    }
    fit = {counts, std::move(parts)};
  }
  return fit;
}

}  // namespace condop::densities
