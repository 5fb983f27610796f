// Where the values of one column lie. It keeps some hundreds of order statistics, not the rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "operators/univariate.h"

namespace condop::estimator {

struct ColumnSummary {
  // The empirical CDF, in rows, at one of the values. It is taken as linear up to the next knot.
  struct Knot {
    double value = 0;
    std::int64_t below = 0;
    std::int64_t through = 0;
  };

  // Increasing. Of a category they are its levels; of numbers they are denser in the tails.
  std::vector<Knot> knots;
  std::vector<operators::Interval> gaps;
  bool category = false;
  double bandwidth = 0;

  // True at a level that no row has. For numbers: outside their range, and inside a gap over 20
  // times as wide as the gaps around it.
  [[nodiscard]] bool Extrapolates(double value) const;

  // How many rows lie below a value, and how many lie at or below it.
  [[nodiscard]] operators::Interval Ranks(double value) const;
  [[nodiscard]] std::int64_t RowsWithin(double value, double radius) const;
  // One of the values, at this share of the rows. It is exact at multiples of 5%.
  [[nodiscard]] double Quantile(double level) const;
  // Of a category, in increasing order.
  [[nodiscard]] std::vector<double> Commonest(std::size_t levels) const;

  // What "near" means: Silverman's robust bandwidth of numbers, and 0 for a category.
  [[nodiscard]] double radius() const { return bandwidth; }
  [[nodiscard]] bool Near(double a, double b) const {
    return a >= b - bandwidth && a <= b + bandwidth;
  }
  [[nodiscard]] bool constant() const { return knots.size() == 1; }
  [[nodiscard]] std::int64_t rows() const { return knots.back().through; }

  void Validate() const;
};

// `sorted` is increasing and not empty.
[[nodiscard]] ColumnSummary Summarise(std::span<const double> sorted, bool category);

}  // namespace condop::estimator
