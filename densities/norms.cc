#include "densities/norms.h"

#include <algorithm>

#include "densities/holder.h"

namespace condop::densities {

double SupNorm(const Field& f) {
  CheckShape(f.domain, f.values);
  return f.values.abs().maxCoeff<Eigen::PropagateNaN>();
}

double L1Norm(const Field& f) {
  CheckShape(f.domain, f.values);
  double sum = 0;
  for (Index j = 0; j < f.values.cols(); ++j) {
    sum += f.domain.given.weights()[j] * (f.domain.target.weights() * f.values.col(j).abs()).sum();
  }
  return sum;
}

double ProductNorm(const Field& f, const Eigen::VectorXd& y) {
  return std::max(SupNorm(f), y.stableNorm());
}

double HolderNorm(const Field& f, double alpha) {
  return std::max(SupNorm(f), HolderSeminorm(f, alpha));
}

}  // namespace condop::densities
