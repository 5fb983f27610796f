#include "base/random.h"

#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/splitmix64.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <numeric>

namespace condop {
namespace {

std::uint64_t Mix(std::initializer_list<std::uint64_t> keys) {
  std::uint64_t state = 0;
  for (const std::uint64_t key : keys) {
    state = boost::random::splitmix64(state)() ^ key;
  }
  return boost::random::splitmix64(state)();
}

}  // namespace

Random::Random(std::initializer_list<std::uint64_t> keys) : engine_(Mix(keys)) {}

double Random::LogUniform(double lower, double upper) {
  return lower * std::pow(upper / lower, Uniform());
}

int Random::Integer(int lower, int upper) {
  return boost::random::uniform_int_distribution<int>(lower, upper)(engine_);
}

double Random::Normal() { return boost::random::normal_distribution<double>()(engine_); }

double Random::Gamma(double shape) {
  return boost::random::gamma_distribution<double>(shape)(engine_);
}

int Random::Pick(std::span<const double> weights) {
  double rest = Uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
  int index = 0;
  for (; index + 1 < std::ssize(weights); ++index) {
    rest -= weights[index];
    if (rest <= 0) break;
  }
  return index;
}

}  // namespace condop
