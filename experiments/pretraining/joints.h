// Random joint distributions of a target and one or two givens, before processes.h distorts them.
#pragma once

#include <functional>

#include "base/random.h"

namespace condop::experiments {

struct Row {
  double target = 0;
  double given = 0;
  double second = 0;
};

using Draw = std::function<Row(Random&)>;

// Up to twelve Gaussians, whose covariances are more or less alike.
[[nodiscard]] Draw RandomMixture(Random& random, int givens);

// Up to four regression branches, whose weights, spreads and skews change with the givens.
[[nodiscard]] Draw RandomBranches(Random& random, int givens);

// One trend, often straight and sometimes a cycle, with noise of one shape: the textbook model.
[[nodiscard]] Draw RandomRegression(Random& random, int givens);

// Every column is a noisy curve of one hidden variable, as in an inverse problem.
[[nodiscard]] Draw RandomLatent(Random& random, int givens);

}  // namespace condop::experiments
