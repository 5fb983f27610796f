#include "densities/field.h"

#include <cmath>

#include "base/error.h"

namespace condop::densities {

Field Tabulate(const Domain& domain, const Function& function) {
  Field field{domain, Eigen::ArrayXXd(domain.target.size(), domain.given.size())};
  std::vector<Eigen::VectorXd> targets(domain.target.size());
  for (Index i = 0; i < domain.target.size(); ++i) targets[i] = domain.target.Point(i);
  for (Index j = 0; j < domain.given.size(); ++j) {
    const Eigen::VectorXd y = domain.given.Point(j);
    for (Index i = 0; i < domain.target.size(); ++i) field.values(i, j) = function(targets[i], y);
  }
  return field;
}

Eigen::ArrayXd ExactExp(Eigen::ArrayXd values) {
  for (double& value : values) value = std::exp(value);
  return values;
}

Eigen::ArrayXd ExactLog(Eigen::ArrayXd values) {
  for (double& value : values) value = std::log(value);
  return values;
}

Field Exp(LogField field) {
  for (auto column : field.values.colwise()) column = ExactExp(column);
  return {std::move(field.domain), std::move(field.values)};
}

LogField Log(Field field) {
  Require((field.values >= 0).all(), "cannot take the logarithm of a negative value or NaN");
  for (auto column : field.values.colwise()) column = ExactLog(column);
  return {std::move(field.domain), std::move(field.values)};
}

Field operator-(const Field& f, const Field& g) {
  Require(f.domain == g.domain, "the two functions lie on different grids");
  CheckShape(f.domain, f.values);
  CheckShape(g.domain, g.values);
  return {f.domain, f.values - g.values};
}

void CheckShape(const Domain& domain, const Eigen::ArrayXXd& values) {
  Require(values.rows() == domain.target.size() && values.cols() == domain.given.size(),
          "there are {} x {} values for {} target and {} given nodes", values.rows(), values.cols(),
          domain.target.size(), domain.given.size());
}

double LogSumExp(const Eigen::Ref<const Eigen::ArrayXd>& z, const Eigen::ArrayXd& weights) {
  const double peak = z.maxCoeff<Eigen::PropagateNaN>();
  if (!std::isfinite(peak)) return peak;
  return peak + std::log((weights * (z - peak).exp()).sum());
}

}  // namespace condop::densities
