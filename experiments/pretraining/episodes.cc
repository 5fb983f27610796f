#include "experiments/pretraining/episodes.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/error.h"
#include "estimator/operator/tasks.h"
#include "experiments/pretraining/processes.h"

namespace condop::experiments {
namespace {

using estimator::Samples;
using estimator::Task;
using estimator::TaskId;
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
  const double unevenness = random.Chance(0.04) ? random.Uniform(0.3, 1.5) : 0;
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

// One of the listed tasks, by chance: labels, or else a part's residuals or one of its views.
std::optional<std::pair<TaskId, Task>> Choose(estimator::TaskList& tasks, Random& random) {
  const auto parts = static_cast<int>(tasks.partition().parts.size());
  const int part = parts == 0 ? 0 : random.Integer(0, parts - 1);
  for (const auto& [kind, chance] : {std::pair(TaskId::Kind::kLabels, parts == 0 ? 1 : 0.4),
                                     {TaskId::Kind::kResidual, 0.35},
                                     {TaskId::Kind::kDensity, 1}}) {
    std::vector<TaskId> ids = tasks.ids();
    std::erase_if(ids, [&](const TaskId& id) {
      return id.kind != kind || (kind != TaskId::Kind::kLabels && id.part != part);
    });
    if (ids.empty() || !random.Chance(chance)) continue;
    const TaskId id = ids[random.Integer(0, static_cast<int>(ids.size()) - 1)];
    if (std::optional<Task> task = tasks.Make(id)) return std::pair(id, std::move(*task));
  }
  return std::nullopt;
}

// Empty if the table has no task.
std::optional<Episode> MakeEpisode(Case c, const estimator::FeatureSpec& recipe, Random& random) {
  const auto type =
      random.Chance(0.08) ? estimator::TargetType::kContinuous : estimator::TargetType::kAuto;
  estimator::TaskList tasks(Canonical(std::move(c.table)),
                            {type, c.bounds, {c.category[0], c.category[1]}}, recipe);
  const auto chosen = Choose(tasks, random);
  if (!chosen) return std::nullopt;
  const auto& [id, task] = *chosen;
  const estimator::Partition& partition = tasks.partition();
  const bool labels = id.kind == TaskId::Kind::kLabels;
  const double resolution = labels ? 0 : tasks.HistogramsOf(id.part).coarse.target.resolution;

  // The held-out rows in the task's terms. One of a new level or of another part gets NaN.
  Samples& rows = c.held_out;
  for (int64_t i = 0; i < rows.size(); ++i) {
    for (std::size_t a = 0; a < rows.given.size(); ++a) {
      if (const auto& categories = tasks.categories()[a])
        rows.given[a][i] = categories->Encode(rows.given[a][i]).value_or(NAN);
    }
    const estimator::GridPoint given = GridPointAt(rows, i);
    rows.given[0][i] = id.bend(given)[0];
    double& x = rows.target[i];
    if (labels) {
      x = partition.Label(x);
    } else if (partition.Part(x) != id.part || std::isnan(given[0] + given[1])) {
      x = NAN;
    } else {
      // Unrounded targets teach a smooth density. The jitter bounds the reward for a spike.
      const double jitter = resolution * random.Uniform(-0.5, 0.5);
      x += c.remainders.empty() ? jitter : c.remainders[i] + jitter / 2;
      if (task.location) x -= task.location->At(given);
    }
  }
  return Count(rows, task.histograms.coarse,
               labels ? static_cast<int>(partition.segments.size()) : 0, recipe);
}

}  // namespace

Episode DrawEpisode(const Source& source, Random& random) {
  const int most = source.recipe.max_rows;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    // Most of the effort goes to the sizes where the prior matters and tables are common.
    const int64_t rows =
        std::lround(random.Chance(0.65) ? random.LogUniform(60, std::min(3000, most))
                                        : random.LogUniform(5, most));
    const Row flip{random.Sign(), random.Sign(), random.Sign()};
    const bool own = !source.simulations.empty() && random.Chance(source.simulated_share);
    auto episode = MakeEpisode((own ? FromSimulation : FromProcess)(source, rows, flip, random),
                               source.recipe, random);
    if (episode) return std::move(*episode);
  }
  Refuse("there is nothing to learn: the target is constant in every table drawn");
}

}  // namespace condop::experiments
