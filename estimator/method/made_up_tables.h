// Tables for the tests of this folder.
#pragma once

#include <cmath>
#include <functional>

#include "base/random.h"
#include "estimator/samples.h"

namespace condop::estimator {

using DrawGivens = std::function<Point(int row, Random&)>;
using DrawTarget = std::function<double(const Point&, Random&)>;

// In the order drawn.
inline Samples MadeUp(int rows, const DrawGivens& givens, const DrawTarget& target,
                      std::uint64_t seed = 1) {
  Random random{seed};
  Samples samples;
  for (int i = 0; i < rows; ++i) {
    const Point y = givens(i, random);
    samples.given.resize(y.size());
    for (std::size_t a = 0; a < y.size(); ++a) samples.given[a].push_back(y[a]);
    samples.target.push_back(target(y, random));
  }
  return samples;
}

// By its waiting times, so only for small means.
inline double Poisson(double mean, Random& random) {
  double count = 0;
  while ((mean += std::log(random.Uniform())) > 0) ++count;
  return count;
}

}  // namespace condop::estimator
