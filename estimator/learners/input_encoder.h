// The givens as the learners' features.
//
//   A number    2 asinh((y - median) / 2 s), standardised; where missing, the median and a flag.
//   A category  indicators of its commonest levels. With more levels than those, also each level's
//               shrunken effects on the target's location and spread (target encoding), and its
//               size.
//
// A missing cell of a category is a level of its own.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "estimator/learners/matrix.h"
#include "estimator/samples.h"

namespace condop::estimator {

struct InputEncoder {
  struct Number {
    std::int32_t given = 0;
    double median = 0;
    double scale = 1;
    float mean = 0;
    float deviation = 1;
    bool flag = false;  // Whether a feature marks it as missing.
  };
  struct Category {
    std::int32_t given = 0;
    std::vector<double> levels;  // Increasing.
    Matrix features;             // A row for each level, and then one of zeros for a new level.
  };

  std::vector<Number> numbers;  // They are the first features, in order.
  std::vector<Category> categories;

  // The given that each feature comes from.
  [[nodiscard]] std::vector<int> Owners() const;
  // False for a level of a category that no row had.
  [[nodiscard]] bool Knows(int given, double value) const;
  // One row.
  [[nodiscard]] Matrix Encode(std::span<const double> point) const;
  void Check(std::size_t givens) const;
};

struct EncodedRows {
  InputEncoder encoder;
  // A row's effects come from the other folds of its level, so that they do not hold its own
  // target.
  Matrix features;
};

// Of the givens that are `used` and not constant. `target` is on the scale z.
[[nodiscard]] EncodedRows EncodeRows(const Samples& samples, const std::vector<bool>& category,
                                     const std::vector<bool>& used, const Eigen::ArrayXf& target);

}  // namespace condop::estimator
