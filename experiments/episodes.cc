#include "experiments/episodes.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "experiments/worlds.h"

namespace condop::experiments {
namespace {

using estimator::Sample;

// Fills `fresh`, and returns the operator's input.
io::FloatArray DrawEpisode(const estimator::Recipe& recipe, int fresh_rows, Random& random,
                           std::span<float> fresh) {
  // Most of the effort goes to the sizes where the prior matters and tables are common.
  const double rows = random.Chance(0.65) ? random.LogUniform(60, std::min(3000, recipe.max_rows))
                                          : random.LogUniform(5, recipe.max_rows);
  const Sample flip{random.Sign(), random.Sign()};
  World world;
  const auto draw = [&] {
    const Sample sample = world.draw(random);
    return Sample{flip.target * sample.target, flip.given * sample.given};
  };
  std::vector<Sample> table(std::lround(rows));
  // A constant target never reaches the operator.
  while (std::ranges::all_of(table, [&](Sample s) { return s.target == table[0].target; })) {
    world = RandomWorld(random);
    const double step = world.target_step;
    const double phase = random.Uniform();
    for (Sample& sample : table) {
      sample = draw();
      if (step > 0) sample.target = step * (std::round(sample.target / step + phase) - phase);
    }
  }

  const auto binned = estimator::Bin(std::move(table), recipe.target_cells, recipe.given_cells);
  const estimator::Cells targets(binned.target, std::int64_t{recipe.target_cells} * kRefinement);
  const estimator::Cells givens(binned.given, std::int64_t{recipe.given_cells} * kRefinement);
  for (int i = 0; i < fresh_rows; ++i) {
    const Sample sample = draw();
    // Unrounded targets teach a smooth density. The jitter bounds the reward for a spike.
    const double target = sample.target + binned.target.resolution * random.Uniform(-0.25, 0.25);
    fresh[givens.Locate(sample.given) * targets.size() + targets.Locate(target)] +=
        1 / static_cast<float>(fresh_rows);
  }
  return estimator::OperatorInput(binned, recipe);
}

}  // namespace

Episodes DrawEpisodes(const estimator::Recipe& recipe, int batch, int fresh_rows,
                      std::uint64_t seed, std::uint64_t index) {
  const std::int64_t targets = recipe.target_cells;
  const std::int64_t givens = recipe.given_cells;
  const std::int64_t channels = std::ssize(estimator::Describe(recipe).channels);
  const std::int64_t fine = targets * givens * kRefinement * kRefinement;
  Episodes episodes{
      {{batch, targets, givens, channels}, std::vector<float>(batch * targets * givens * channels)},
      {{batch, givens * kRefinement, targets * kRefinement}, std::vector<float>(batch * fine)}};
  ParallelFor(batch, [&](std::int64_t item) {
    Random random{seed, index, static_cast<std::uint64_t>(item)};
    const std::vector<float> input =
        DrawEpisode(recipe, fresh_rows, random,
                    std::span(episodes.fresh.values).subspan(item * fine, fine))
            .values;
    std::ranges::copy(input, episodes.inputs.values.begin() + item * std::ssize(input));
  });
  return episodes;
}

}  // namespace condop::experiments
