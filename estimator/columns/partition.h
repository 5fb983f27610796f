// Cuts the target's axis into point masses and continuous parts, so that
//
//   p(x | y) = sum_k P(k | y) p_k(x | y),
//
// where each p_k is a point mass or has a density. A discrete target has point masses alone.
// Whole numbers are counts: their densities are rounded in the end.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "operators/univariate.h"

namespace condop::estimator {

inline constexpr int kMaxDiscreteValues = 10'000;

enum class TargetType : std::uint8_t {
  kAuto,
  kContinuous,  // No point masses, unless a part is constant.
  kDiscrete,
  kCount,  // Whole numbers, even where they look like amounts.
};

// auto, continuous, discrete or count.
[[nodiscard]] TargetType TargetTypeNamed(std::string_view name);

[[nodiscard]] std::string_view NameOf(TargetType type);

// An interval of the axis: one point mass, or what a continuous part has between two of them.
struct Segment {
  static constexpr int kPointMass = -1;

  double lower;  // It ends where the next begins.
  int part = kPointMass;
};

[[nodiscard]] int LabelOf(std::span<const Segment> segments, double target);

struct Partition {
  std::vector<Segment> segments;  // In increasing order. Their indices are the labels k.
  // The support of each continuous part. There are several where the values form far clusters.
  std::vector<operators::Interval> parts;
  double step = 0;  // For counts, their greatest common divisor.

  [[nodiscard]] int Label(double target) const { return LabelOf(segments, target); }
  [[nodiscard]] int Part(double target) const { return segments[Label(target)].part; }
};

// `sorted` is increasing, not empty and within `bounds`. The parts also get any bound that the
// values suggest. Refuses counts that are not whole.
[[nodiscard]] Partition Split(std::span<const double> sorted, TargetType type,
                              operators::Interval bounds);

}  // namespace condop::estimator
