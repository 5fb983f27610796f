// Rows of a target, givens and perhaps weights.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace condop::estimator {

inline constexpr int kMaxGivens = 1000;

// One value for each given. Among several, NaN is missing.
using Point = std::vector<double>;

// Refuses a point that has another number of values, or one that is not finite. With `gaps`, NaN
// is allowed.
void CheckPoint(const Point& point, std::size_t givens, bool gaps = false);

struct Samples {
  std::vector<double> target;
  std::vector<std::vector<double>> given;
  std::vector<double> weight;  // Empty if all are equal.

  [[nodiscard]] std::int64_t size() const { return std::ssize(target); }
  [[nodiscard]] Point Given(std::int64_t row) const;
  [[nodiscard]] double Weight(std::int64_t row) const { return weight.empty() ? 1 : weight[row]; }
  // Kish's effective sample size, (sum w)^2 / sum w^2.
  [[nodiscard]] double EffectiveRows() const;
  [[nodiscard]] Samples Where(const std::function<bool(std::int64_t row)>& keep) const;

  // Increasing values that stand for a column: all of them if they are few and weigh the same,
  // and else a systematic sample by weight.
  [[nodiscard]] std::vector<double> Representatives(std::span<const double> column) const;
};

// The same data in the one form that the rest of this folder expects: sorted by target and then by
// the other columns, without rows of weight 0, and with 1 as the largest weight.
[[nodiscard]] Samples Canonical(Samples samples);

// Each row's place in a random order. It depends on nothing but the arguments.
[[nodiscard]] std::vector<std::int64_t> Shuffled(std::int64_t rows, std::uint64_t seed);

}  // namespace condop::estimator
