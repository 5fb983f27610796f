#include <cmath>
#include <iostream>
#include <random>

#include "estimator/conditional_density.h"

int main() {
  std::mt19937 engine(1);
  std::normal_distribution normal;
  condop::estimator::Samples samples{.given = {{}, {}}};
  for (int i = 0; i < 2000; ++i) {
    for (auto& column : samples.given) column.push_back(normal(engine));
    samples.target.push_back(samples.given[0].back() - samples.given[1].back() + normal(engine));
  }

  const condop::estimator::ConditionalDensity density(samples);
  const double median = density.At({1, -1}).Quantile(0.5);
  std::cout << "The median at (1, -1) is " << median << "; the truth is 2.\n";
  return std::abs(median - 2) < 0.3 ? 0 : 1;
}
