// Where the table's given values lie, and so where an answer rests on data.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/samples.h"
#include "operators/univariate.h"

namespace condop::estimator {

class GivenValues {
 public:
  // `sorted` is increasing and not empty.
  explicit GivenValues(std::vector<double> sorted);

  // True outside the values' range, and inside a gap over 20 times as wide as the gaps around it.
  [[nodiscard]] bool Extrapolates(double value) const;

  [[nodiscard]] std::int64_t RowsWithin(double value, double radius) const;
  // One of the values, at this share of the rows.
  [[nodiscard]] double Quantile(double level) const;

  // Silverman's robust bandwidth of the values.
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] bool constant() const { return sorted_.front() == sorted_.back(); }

 private:
  std::vector<double> sorted_;
  std::vector<operators::Interval> gaps_;
  double radius_;
};

// Where the pairs of two givens lie, on a grid of ranks with about five rows to a cell.
class GivenPairs {
 public:
  GivenPairs(const Samples& samples, const std::vector<GivenValues>& values);

  // Whether a row lies in the same cell or the next. With one given, always.
  [[nodiscard]] bool Near(const Point& given) const;

 private:
  [[nodiscard]] std::size_t Cell(const Point& given) const;

  std::array<std::vector<double>, kMaxGivens> edges_;
  std::vector<bool> filled_;  // With a margin of empty cells.
};

}  // namespace condop::estimator
