#include "estimator/assimilation/observation.h"

#include <cmath>

#include "base/error.h"

namespace condop::estimator {

Observation NormalObservation(Eigen::VectorXd predicted, double value, double deviation) {
  Require(std::isfinite(value), "an observed value is {}", value);
  Require(deviation > 0 && std::isfinite(deviation),
          "the noise's standard deviation is {}; it must be positive and finite", deviation);
  return {std::move(predicted),
          [=](const Eigen::ArrayXd& h) -> Eigen::ArrayXd {
            return -((h - value) / deviation).square() / 2;
          },
          value};
}

}  // namespace condop::estimator
