#include "experiments/pretraining/episodes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "base/error.h"
#include "estimator/operator/tasks.h"
#include "experiments/pretraining/processes.h"

namespace condop::experiments {
namespace {

using estimator::Samples;
using estimator::TaskList;
using std::int64_t;

struct Case {
  Samples table;
  Samples held_out;
  // Where each held-out target lay within its rounding. Empty if that is not known.
  std::vector<double> remainders;
  std::array<bool, 2> category;
  operators::Interval bounds = estimator::kWholeLine;

  Case(int givens, std::array<bool, 2> categories) : category(categories) {
    table.given.resize(givens);
    held_out.given.resize(givens);
  }
};

void Append(Samples& samples, const Row& row, const Row& flip) {
  samples.target.push_back(flip.target * row.target);
  samples.given[0].push_back(flip.given * row.given);
  if (samples.given.size() == 2) samples.given[1].push_back(flip.second * row.second);
}

// A user's bound may be tight or loose. The extreme of all the draws stands for the true one.
void DeclareBounds(Case& c, Random& random) {
  const auto [a, b] = std::ranges::minmax(c.table.target);
  const auto [d, e] = std::ranges::minmax(c.held_out.target);
  const auto slack = [&] {
    return random.Chance(0.6) ? 0 : (b - a) * random.LogUniform(0.003, 0.5);
  };
  if (random.Chance(0.7)) c.bounds.lower = std::min(a, d) - slack();
  if (random.Chance(0.7)) c.bounds.upper = std::max(b, e) + slack();
}

Case FromProcess(const Source& source, int64_t rows, const Row& flip, Random& random) {
  const DataGeneratingProcess process = RandomProcess(random, source.recipe.givens);
  Case c(source.recipe.givens, process.category);
  const double unevenness = random.Chance(0.05) ? random.Uniform(0.3, 1.5) : 0;
  for (int64_t i = 0; i < rows + source.fresh_rows; ++i) {
    Row row = process.draw(random);
    const double remainder = process.rounded ? row.target - std::round(row.target) : 0;
    row.target -= remainder;
    Append(i < rows ? c.table : c.held_out, row, flip);
    if (i >= rows) c.remainders.push_back(flip.target * remainder);
    if (i < rows && unevenness > 0)
      c.table.weight.push_back(std::exp(unevenness * random.Normal()));
  }
  if (random.Chance(0.15)) DeclareBounds(c, random);
  return c;
}

Case FromSimulation(const Source& source, int64_t rows, const Row& flip, Random& random) {
  const auto& [all, category] =
      source.simulations[random.Integer(0, static_cast<int>(source.simulations.size()) - 1)];
  Case c(source.recipe.givens, category);
  const int64_t size = std::ssize(all);
  if (rows > size * 3 / 4)
    rows = std::lround(static_cast<double>(size) * random.Uniform(0.25, 0.75));
  // Floyd's sampling without replacement.
  std::vector<bool> taken(size);
  for (int64_t last = size - rows; last < size; ++last) {
    int64_t i = random.Integer(0, static_cast<int>(last));
    if (taken[i]) i = last;
    taken[i] = true;
    Append(c.table, all[i], flip);
  }
  const int64_t start = random.Integer(0, static_cast<int>(size) - 1);
  for (int64_t k = 0; k < size && c.held_out.size() < source.fresh_rows; ++k) {
    if (!taken[(start + k) % size]) Append(c.held_out, all[(start + k) % size], flip);
  }
  return c;
}

io::FloatArray LabelCells(const estimator::Warp& warp, int64_t cells, int64_t labels) {
  io::FloatArray shares{{cells, labels}, std::vector<float>(cells * labels)};
  for (int64_t k = 0; k < labels; ++k) {
    const auto edge = [&](double side) {
      return static_cast<double>(cells) * warp.reference.Cdf(static_cast<double>(k) + side);
    };
    const double lower = edge(-0.5);
    const double upper = edge(0.5);
    for (int64_t i = 0; i < cells; ++i) {
      const auto start = static_cast<double>(i);
      shares.values[i * labels + k] =
          static_cast<float>(std::max(1e-12, std::min(upper, start + 1) - std::max(lower, start)));
    }
  }
  return shares;
}

// Leaves out held-out rows with a NaN. Empty if that is all of them.
std::optional<Episode> Count(const Samples& held_out, const estimator::BinnedSamples& binned,
                             int labels, const estimator::FeatureSpec& recipe) {
  const int64_t fine = int64_t{recipe.given_cells} * GivenRefinement(recipe);
  const estimator::Cells targets(binned.target, int64_t{recipe.target_cells} * kTargetRefinement);
  const estimator::Cells first(binned.given[0], fine);
  const estimator::Cells second(binned.given.back(), recipe.givens == 2 ? fine : 1);
  const int64_t width = labels > 0 ? labels : targets.size();
  Episode episode{.held_out = {{fine * second.size(), width}}, .rows = binned.counts.sum()};
  episode.held_out.values.resize(fine * second.size() * width);
  float total = 0;
  for (int64_t i = 0; i < held_out.size(); ++i) {
    const auto [y, z] = GridPointAt(held_out, i);
    const double x = held_out.target[i];
    if (std::isnan(x + y + z)) continue;
    const int64_t column = first.Locate(y) * second.size() + second.Locate(z);
    ++episode.held_out.values[column * width + (labels > 0 ? std::lround(x) : targets.Locate(x))];
    ++total;
  }
  if (total == 0) return std::nullopt;
  for (float& value : episode.held_out.values) value /= total;
  if (labels > 0) episode.label_cells = LabelCells(binned.target, targets.size(), labels);
  episode.input = estimator::OperatorInput(binned, recipe);
  return episode;
}

// For one of the continuous parts. A held-out row of another gets NaN, before `finish` is called.
std::optional<Episode> OfPart(const TaskList& tasks, Samples& held_out,
                              const estimator::FeatureSpec& recipe, Random& random,
                              const std::function<void(double resolution)>& finish) {
  const estimator::Partition& partition = tasks.partition();
  if (partition.parts.empty()) return std::nullopt;
  const int part = random.Integer(0, static_cast<int>(partition.parts.size()) - 1);
  for (double& x : held_out.target) {
    if (partition.Part(x) != part) x = NAN;
  }
  const estimator::BinnedSamples binned = tasks.OfPart(part, /*finest=*/1).coarse;
  finish(binned.target.resolution);
  return Count(held_out, binned, 0, recipe);
}

// One of the table's tasks, by chance: labels, residuals, or a part as it is. Empty if it has none.
std::optional<Episode> MakeEpisode(Case c, const estimator::FeatureSpec& recipe, Random& random) {
  using estimator::TargetType;
  const estimator::Options options{
      random.Chance(0.08) ? TargetType::kContinuous : TargetType::kAuto,
      c.bounds,
      {c.category[0], c.category[1]}};
  const Samples table = Canonical(std::move(c.table));
  const TaskList tasks(table, options, recipe);
  const estimator::Partition& partition = tasks.partition();
  const auto continuous = [&](double x) {
    return partition.Part(x) != estimator::Segment::kPointMass;
  };
  const bool labels =
      partition.segments.size() > 1 && (partition.parts.empty() || random.Chance(0.35));
  Samples& rows = c.held_out;
  // Point masses are found by their exact values, so only what is left of the rows is unrounded.
  const auto unround = [&](double resolution) {
    for (int64_t i = 0; i < rows.size(); ++i) {
      // Most go where they truly lay, to teach a smooth density. The rest bound a spike's reward.
      const bool known = !c.remainders.empty() && resolution < 1.5 && random.Chance(0.75);
      rows.target[i] += known ? c.remainders[i] : resolution * random.Uniform(-0.5, 0.5);
    }
  };

  if (!labels && random.Chance(0.42)) {
    const auto residuals = Standardise(
        table.Where([&](int64_t i) { return continuous(table.target[i]); }), options, recipe);
    if (!residuals) return std::nullopt;
    for (double& x : rows.target) x = continuous(x) ? x : NAN;
    unround(residuals->fit.resolution);
    const estimator::LocationScale& model = residuals->fit.model;
    for (int64_t i = 0; i < rows.size(); ++i) {
      const auto [location, scale] =
          model.At(std::span(GridPointAt(rows, i).data(), rows.given.size()));
      if (!std::isnan(rows.target[i]))
        rows.target[i] = (model.transform(rows.target[i]) - location) / scale;
      for (std::size_t a = 0; a < rows.given.size(); ++a) {
        if (c.category[a]) rows.given[a][i] = 0;
      }
    }
    return OfPart(residuals->tasks, rows, recipe, random, [](double) {});
  }

  for (std::size_t a = 0; a < rows.given.size(); ++a) {
    if (const auto& categories = tasks.categories()[a]) {
      for (double& y : rows.given[a]) y = categories->Encode(y).value_or(NAN);
    }
  }
  if (!labels) return OfPart(tasks, rows, recipe, random, unround);
  for (double& x : rows.target) x = partition.Label(x);
  return Count(rows, tasks.OfLabels(/*finest=*/1).coarse,
               static_cast<int>(partition.segments.size()), recipe);
}

}  // namespace

Episode DrawEpisode(const Source& source, Random& random) {
  const int most = source.recipe.max_rows;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    // Most of the effort goes to the sizes where the prior matters and tables are common.
    const int64_t rows =
        std::lround(random.Chance(0.6) ? random.LogUniform(60, std::min(3000, most))
                                       : random.LogUniform(7, most));
    const Row flip{random.Sign(), random.Sign(), random.Sign()};
    const bool own = !source.simulations.empty() && random.Chance(source.simulated_share);
    try {
      auto episode = MakeEpisode((own ? FromSimulation : FromProcess)(source, rows, flip, random),
                                 source.recipe, random);
      if (!episode) continue;
      Require(std::ranges::all_of(episode->input.values, [](float v) { return std::abs(v) < 1e3; }),
              "its features are out of range");
      return std::move(*episode);
    } catch (const std::invalid_argument& error) {
      // One table in millions must not end a run.
      fmt::print(stderr, "note: skipped a table of {} rows: {}\n", rows, error.what());
    }
  }
  Refuse("there is nothing to learn: the target is constant in every table drawn");
}

}  // namespace condop::experiments
