// Samples of (target, given) in, p(target | given) out, through a pretrained operator.
// There is nothing to tune. The answer follows changes of units and ignores the rows' order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "estimator/columns/given_values.h"
#include "estimator/operator/mixture_conditional.h"

namespace condop::estimator {

inline constexpr std::int64_t kMinRows = 10;
inline constexpr std::int64_t kMaxRows = 1'000'000'000;
// Values, and each column's largest magnitude unless it is 0, must lie within these.
inline constexpr double kMaxMagnitude = 1e150;
inline constexpr double kMinMagnitude = 1e-150;

// The samples in canonical form. Refuses what no conditional can be estimated from: too few rows,
// values that are not finite or are out of bounds, negative weights, a model that does not fit.
[[nodiscard]] Samples Checked(Samples samples, const Options& options,
                              std::int64_t fewest_rows = kMinRows);

class ConditionalDensity {
 public:
  // Both take O(n log n) time and O(n) memory, and refuse as Checked does.
  explicit ConditionalDensity(Samples samples, const Options& options = {});
  ConditionalDensity(std::span<const double> target, std::span<const double> given,
                     const Pretrained& model = Pretrained::Shipped());

  // Outside the data the answer levels off; Extrapolates tells when.
  [[nodiscard]] operators::Univariate At(double given) const;
  [[nodiscard]] operators::Univariate At(const Point& given) const;
  // Outside the range of a given, in a gap of it, at a new level or at a pair far from any row.
  [[nodiscard]] bool Extrapolates(const Point& given) const;

  [[nodiscard]] int givens() const { return static_cast<int>(given_.size()); }
  [[nodiscard]] const GivenValues& given(int axis = 0) const { return given_.at(axis); }
  [[nodiscard]] double effective_rows() const { return effective_rows_; }
  [[nodiscard]] const TargetFacts& target_facts() const { return mixture_.target_facts(); }

 private:
  ConditionalDensity(const Options& options, Samples checked);

  std::array<bool, kMaxGivens> category_;
  double effective_rows_;
  std::vector<GivenValues> given_;
  GivenPairs pairs_;
  MixtureConditional mixture_;
};

}  // namespace condop::estimator
