// Seeded random numbers that are the same with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <span>

namespace condop {

class Random {
 public:
  // Each list of keys, such as {seed, step, item}, names an independent stream.
  Random(std::initializer_list<std::uint64_t> keys);

  // Never 0 or 1.
  double Uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  double Uniform(double lower, double upper) { return lower + (upper - lower) * Uniform(); }
  double LogUniform(double lower, double upper);
  bool Chance(double probability) { return Uniform() < probability; }
  double Sign() { return Chance(0.5) ? 1 : -1; }
  // Both ends included.
  int Integer(int lower, int upper);
  double Normal();
  double Gamma(double shape);
  // An index, with probability proportional to its weight.
  int Pick(std::span<const double> weights);

 private:
  std::mt19937_64 engine_;
};

}  // namespace condop
