#include "experiments/pretraining/episode_loss.h"

#include <cmath>
#include <numeric>
#include <set>

#include "estimator/features/spline.h"
#include "neural/parameters.h"
#include "tools/testing/testing.h"

namespace condop::experiments {
namespace {

constexpr int kTargets = 12;
constexpr int kGivens = 8;

// A fine cell's share of a coarse one.
double Share(int fine, int refinement, int cell, int cells) {
  const auto taps = estimator::Spline((fine + 0.5) / (cells * refinement), cells);
  double share = 0;
  for (int k = 0; k < 4; ++k) share += taps.index[k] == cell ? taps.weight[k] : 0;
  return share;
}

// One episode's loss, term by term. `c` is [target cells, given cells...].
double Definition(const estimator::FeatureSpec& recipe, const float* c, const Episode& episode,
                  double smoothing) {
  constexpr int kFine = kTargets * kTargetRefinement;
  const int refinement = GivenRefinement(recipe);
  const int side = kGivens * refinement;
  const int columns = recipe.givens == 2 ? kGivens * kGivens : kGivens;
  const auto labels = episode.label_cells.values.empty() ? 0 : episode.label_cells.shape[1];
  std::vector<double> mass(std::size_t{kTargets} * columns);
  double loss = 0;
  for (int y = 0; y < episode.held_out.shape[0]; ++y) {
    const float* held = &episode.held_out.values[y * episode.held_out.shape[1]];
    std::vector<double> density(kFine);
    for (int j = 0; j < columns; ++j) {
      const double across = Share(y % side, refinement, j % kGivens, kGivens) *
                            (recipe.givens == 2 ? Share(y / side, 2, j / kGivens, kGivens) : 1);
      for (int x = 0; across != 0 && x < kFine; ++x) {
        for (int i = 0; i < kTargets; ++i) {
          const double share = across * Share(x, kTargetRefinement, i, kTargets);
          density[x] += share * c[i * columns + j];
          if (labels == 0) mass[i * columns + j] += share * held[x];
        }
      }
    }
    for (double& value : density) value = std::exp(value);
    const double mean = std::reduce(density.begin(), density.end()) / kFine;
    for (int x = 0; labels == 0 && x < kFine; ++x) loss -= held[x] * std::log(density[x] / mean);
    for (int k = 0; k < labels; ++k) {
      double probability = 0;
      double size = 0;
      for (int x = 0; x < kFine; ++x) {
        probability += density[x] / mean * episode.label_cells.values[x * labels + k];
        size += episode.label_cells.values[x * labels + k];
      }
      loss -= held[k] * std::log(probability / size + 1e-9);
    }
  }
  for (int i = 0; i < (kTargets - 3) * columns; ++i) {
    const double third = c[i + 3 * columns] - 3 * c[i + 2 * columns] + 3 * c[i + columns] - c[i];
    loss += smoothing * (mass[i + columns] + mass[i + 2 * columns]) / 2 *
            std::log1p(10 * std::abs(third));
  }
  return loss;
}

TEST_CASE("A batch's losses are those of its episodes, whatever their numbers of labels") {
  constexpr int kCount = 200;
  for (const int givens : {1, 2}) {
    const estimator::FeatureSpec recipe{
        .givens = givens, .target_cells = kTargets, .given_cells = kGivens, .max_rows = 300};
    Random random{4};
    std::vector<Episode> episodes;
    std::set<std::size_t> sizes;
    for (int i = 0; i < kCount; ++i) {
      episodes.push_back(DrawEpisode({recipe, 50}, random));
      sizes.insert(episodes.back().label_cells.values.size());
    }
    REQUIRE(sizes.size() >= 3);
    const EpisodeBatch batch =
        StackEpisodes(recipe, kCount, [&](std::int64_t i) { return episodes[i]; });
    io::FloatArray c = neural::ToArray(batch.input.select(-1, 0));
    for (float& value : c.values) value = static_cast<float>(random.Normal());
    const io::FloatArray losses =
        neural::ToArray(EpisodeLoss(recipe, c10::kCPU)(neural::ToTensor(c), batch, 0.3));
    for (int i = 0; i < kCount; ++i) {
      CHECK(neural::ToArray(batch.input[i]) == episodes[i].input);
      CHECK(batch.rows[i].item<double>() == testing::Near(episodes[i].rows, 1e-3));
      const float* own = &c.values[i * c.values.size() / kCount];
      // Float32 sums of a few thousand terms, with a total near 1.
      CHECK(losses.values[i] == testing::Near(Definition(recipe, own, episodes[i], 0.3), 2e-5));
    }
  }
}

}  // namespace
}  // namespace condop::experiments
