// Summaries of one sample on the line. `sorted` is increasing and not empty.
#pragma once

#include <span>

namespace condop::densities {

// The value whose rank is nearest to this share of the sample.
[[nodiscard]] double SortedQuantile(std::span<const double> sorted, double level);

// Silverman's rule of thumb, 0.9 min(sd, IQR / 1.34) n^(-1/5), with sd alone if the IQR is 0.
[[nodiscard]] double RobustSilvermanBandwidth(std::span<const double> sorted);

// Of the standard normal, for a level in (0, 1).
[[nodiscard]] double NormalQuantile(double level);

}  // namespace condop::densities
