// Samples of (target, given) in, p(target | given) out, through a pretrained operator.
// There is nothing to tune. The answer follows changes of units and ignores the rows' order.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "estimator/given_values.h"
#include "estimator/pretrained.h"
#include "estimator/spline.h"
#include "operators/univariate.h"

namespace condop::estimator {

inline constexpr std::int64_t kMinRows = 10;
// Values, and each column's largest magnitude unless it is 0, must lie within these.
inline constexpr double kMaxMagnitude = 1e150;
inline constexpr double kMinMagnitude = 1e-150;

// How the target was read. All zero for a constant target, which is kept exactly.
struct TargetFacts {
  double resolution = 0;  // Each value stands for an interval this wide.
  double commonest = 0;
  std::int64_t commonest_rows = 0;
  std::int64_t remote_rows = 0;  // Too far out to place: they count only as lying in a tail.
};

class ConditionalDensity {
 public:
  // Takes O(n log n) time and O(n) memory. Refuses too few rows and values that are not finite.
  ConditionalDensity(std::span<const double> target, std::span<const double> given,
                     const Pretrained& model = Pretrained::Shipped());

  // Outside the data the answer levels off; given().Extrapolates(value) tells when.
  [[nodiscard]] operators::Univariate At(double given) const;

  [[nodiscard]] const GivenValues& given() const { return given_; }
  [[nodiscard]] const TargetFacts& target_facts() const { return target_facts_; }

 private:
  ConditionalDensity(BinnedSamples binned, const Pretrained& model);

  GivenValues given_;
  operators::Univariate target_reference_;
  operators::Univariate given_reference_;
  Eigen::ArrayXXf coefficients_;
  std::vector<SplineTaps> taps_;  // At the target reference's nodes.
  std::optional<double> constant_;
  TargetFacts target_facts_;
};

}  // namespace condop::estimator
