// The random curves and noise distributions that simulated processes are made of.
#pragma once

#include <array>
#include <functional>

#include "base/random.h"

namespace condop::experiments {

// A function of a standardised argument that varies by about 1: a line, a parabola, a hinge,
// a sigmoid or waves. It is tabulated on [-4, 4] for speed, and linear beyond.
class Curve {
 public:
  explicit Curve(Random& random);

  // An increasing map, whose slope is the exponential of a random curve.
  [[nodiscard]] static Curve Increasing(Random& random);

  [[nodiscard]] double operator()(double t) const;

 private:
  static constexpr int kPieces = 160;
  static constexpr double kReach = 4;
  static constexpr double kStep = 2 * kReach / kPieces;

  std::array<double, kPieces + 1> values_{};
  double outer_slope_ = 0;
};

using Noise = std::function<double(Random&)>;

// Roughly centred, with a spread near 1: normal, Student, gamma, uniform, beta, Laplace,
// log-normal or two-piece normal.
[[nodiscard]] Noise RandomNoise(Random& random);

// Such a noise, or a mixture of up to four.
[[nodiscard]] Noise RandomMarginal(Random& random);

}  // namespace condop::experiments
