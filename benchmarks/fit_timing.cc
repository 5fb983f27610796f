// For arrays.py: the median seconds of a fit and of its densities on a grid.
// Usage: fit_timing ROWS.npy REPEATS, with the target and the givens as the array's rows.

#include <fmt/format.h>

#include <string>

#include "benchmarks/timing.h"
#include "estimator/conditional_density.h"
#include "estimator/queries.h"
#include "io/arrays/npy.h"

int main(int, char** argv) {
  using namespace condop;
  constexpr int kGrid = 129;
  const io::NpyArray array = io::ReadNpy(argv[1]);
  const auto column = [&](std::int64_t c) {
    const auto first = array.values.begin() + c * array.shape[1];
    return std::vector(first, first + array.shape[1]);
  };
  estimator::Queries points{static_cast<std::size_t>(array.shape[0] - 1)};
  for (int i = 0; i < kGrid; ++i) {
    points.values.push_back(6.0 * i / (kGrid - 1));
    points.values.resize((i + 1) * points.givens, 3);
  }

  std::vector<double> pdf(std::size_t{kGrid} * kGrid);
  const double seconds = benchmarks::MedianSeconds(std::stoi(argv[2]), [&] {
    estimator::Samples samples{column(0)};
    for (std::int64_t c = 1; c < array.shape[0]; ++c) samples.given.push_back(column(c));
    const estimator::ConditionalDensity density(std::move(samples));
    estimator::ForEachBatch(points, [&](const estimator::QueryBatch& batch) {
      density.state().method.ForEach(
          batch.points, [&](std::size_t i, const operators::Univariate& p) {
            for (int k = 0; k < kGrid; ++k)
              pdf[batch.rows[i][0] * kGrid + k] = p.Pdf(6.0 * k / (kGrid - 1) - 3);
          });
    });
  });
  fmt::print("{}\n", seconds);
}
