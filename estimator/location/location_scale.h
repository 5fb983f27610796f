// A location-scale model, as in the LMS method (Cole and Green, 1992) and GAMLSS:
//
//   r = (t(x) - m(y)) / s(y),   t(x) = ((x / c)^power - 1) / power,
//
// where m and log s are surfaces. A target that is never negative may get the Box-Cox power 1/2 or
// 0, by leave-one-out likelihood. The law of r is left open: the operator estimates it.
#pragma once

#include <span>
#include <vector>

#include "estimator/location/surface.h"
#include "operators/univariate.h"

namespace condop::estimator {

// t(x) is 0 at `centre`, and its slope there is 1 / scale.
struct BoxCox {
  double power = 1;
  double centre = 0;
  double reach = 1;  // From the centre down to the origin. It cancels if the power is 1.
  double scale = 1;

  [[nodiscard]] double operator()(double x) const;
  [[nodiscard]] double Slope(double x) const;
  // The origin, for a t below any that is taken.
  [[nodiscard]] double Inverse(double t) const;
  void Validate() const;
};

struct LocationScale {
  struct Local {
    double location = 0;
    double scale = 1;
  };

  BoxCox transform;
  Surface location;
  Surface log_scale;
  operators::Interval range;  // Of the location.
  // That of the fifth narrowest row, or a lone row far out would have a scale all to itself.
  double least_log_scale = 0;

  // The scale includes the uncertainty of the level effects.
  [[nodiscard]] Local At(std::span<const double> given) const;
  // The law of x within `support`, from that of r. Empty if too little of it is left.
  [[nodiscard]] std::optional<operators::Univariate> Unstandardised(
      const operators::Univariate& residual, Local local, operators::Interval support) const;
};

struct LocationScaleFit {
  LocationScale model;
  std::vector<LocationScale::Local> left_out;  // For each row, as if it had taken no part.
  operators::Interval range;                   // Of the target, without remote rows.
  double resolution = 0;                       // The step to which it seems rounded.
};

// `samples` is canonical and complete, and its target is not constant.
[[nodiscard]] LocationScaleFit FitLocationScale(const Samples& samples,
                                                const std::vector<bool>& category);

}  // namespace condop::estimator
