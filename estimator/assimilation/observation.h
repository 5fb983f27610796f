// One observed number, which depends on the state x through a scalar h(x).
#pragma once

#include <Eigen/Core>
#include <functional>
#include <optional>

namespace condop::estimator {

struct Observation {
  Eigen::VectorXd predicted;  // h of each member.
  // log p(what was observed | h) for each h, up to a constant. NaN counts as impossible. It is
  // called on the caller's thread, also with values far outside the ensemble.
  std::function<Eigen::ArrayXd(const Eigen::ArrayXd& h)> log_likelihood;
  // An h that is possible. A likelihood that is 0 outside a narrow interval needs one.
  std::optional<double> possible;
};

// h plus normal noise of this standard deviation was `value`.
[[nodiscard]] Observation NormalObservation(Eigen::VectorXd predicted, double value,
                                            double deviation);

}  // namespace condop::estimator
