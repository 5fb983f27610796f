// Samples of (target, given) in, p(target | given) out, by the method of method.h.
// There is nothing to tune. The answer follows changes of units and ignores the rows' order.
// table_model.h adds names, levels, dates, missing cells and saved fits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "estimator/columns/support.h"
#include "estimator/conditional.h"
#include "estimator/method/method.h"
#include "estimator/options.h"

namespace condop::estimator {

inline constexpr std::int64_t kMinRows = 10;
inline constexpr std::int64_t kMaxRows = 1'000'000'000;
inline constexpr std::int64_t kMaxCells = 2'000'000'000;  // Rows times givens.
// Values, and each column's largest magnitude unless it is 0, must lie within these.
inline constexpr double kMaxMagnitude = 1e150;
inline constexpr double kMinMagnitude = 1e-150;

// The samples in canonical form. Refuses what no conditional can be estimated from: too few rows,
// values that are not finite or are out of bounds, negative weights, a model that does not fit.
[[nodiscard]] Samples Checked(Samples samples, const Options& options,
                              std::int64_t fewest_rows = kMinRows);

// Checked samples, in which copies of a row are merged as sampling/repeats.h says. Fits, bands and
// checks all start from these.
[[nodiscard]] Samples Prepared(Samples samples, const Options& options,
                               std::int64_t fewest_rows = kMinRows);

void CheckGivenCount(std::size_t givens);
// Refuses an exposure that is not positive. A missing one passes.
void CheckExposures(std::span<const double> exposures);
// Refuses weights that are negative, not finite or all zero.
void CheckWeights(std::span<const double> weights);

// The method of ConditionalDensity, for bands.h and diagnostics.h.
[[nodiscard]] Fitter FitterFor(Options options);

class ConditionalDensity final : public Conditional {
 public:
  // All that a fit leaves. It holds no rows.
  struct State {
    double effective_rows = 0;
    ColumnSummary target;
    Support support;
    FittedMethod method;
  };

  // Both take O(n log n) time and O(n) memory, and refuse as Checked does.
  explicit ConditionalDensity(Samples samples, const Options& options = {});
  ConditionalDensity(std::span<const double> target, std::span<const double> given,
                     const Pretrained& model = Pretrained::Shipped());
  [[nodiscard]] static ConditionalDensity OfPrepared(Samples samples, const Options& options);
  [[nodiscard]] static ConditionalDensity From(State state);

  // Outside the data the answer levels off; Extrapolates tells when.
  [[nodiscard]] operators::Univariate At(double given) const { return At(Point{given}); }
  [[nodiscard]] operators::Univariate At(const Point& given) const override;
  [[nodiscard]] bool Uses(int axis) const override { return state_.method.Uses(axis); }
  [[nodiscard]] std::optional<operators::Univariate> Without(const Point& given,
                                                             int axis) const override {
    return state_.method.Without(given, axis);
  }
  // Outside the range of a given, in a gap of it, at a new level or far from every row.
  [[nodiscard]] bool Extrapolates(const Point& given) const;

  [[nodiscard]] int givens() const { return static_cast<int>(state_.support.given.size()); }
  [[nodiscard]] const ColumnSummary& given(int axis = 0) const {
    return state_.support.given.at(axis);
  }
  // Whether the last given is an exposure.
  [[nodiscard]] bool exposure() const { return !state_.method.exposures.empty(); }
  [[nodiscard]] double effective_rows() const { return state_.effective_rows; }
  [[nodiscard]] const TargetFacts& target_facts() const override {
    return state_.method.target_facts();
  }
  [[nodiscard]] const State& state() const { return state_; }

 private:
  ConditionalDensity() = default;

  State state_;
};

}  // namespace condop::estimator
