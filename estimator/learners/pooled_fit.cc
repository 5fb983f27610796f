#include "estimator/learners/pooled_fit.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "estimator/learners/pool.h"
#include "estimator/learners/selection.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using State = PooledConditional::State;

constexpr Index kMostPooled = 3000;
constexpr int kSelectionRounds = 3;
// In nats. A smaller gain is mostly that of choosing and scoring on the same rows.
constexpr double kLeastGain = 0.015;

struct Budget {
  int folds;
  NetworkOptions network;
  int trees;
};

// It grows with the rows.
Budget BudgetFor(double rows, std::size_t givens, Effort effort) {
  const bool quick = effort == Effort::kQuick;
  const double size = std::clamp(rows, 1000.0, 200'000.0) / 1000;
  const auto round = [](double value, int unit) {
    return unit * static_cast<int>(std::lround(value / unit));
  };
  return {.folds = quick      ? 4
                   : size < 4 ? 8
                              : 6,
          .network = {.width = quick || givens == 1 ? 64 : round(64 * std::pow(size, 0.15), 32),
                      .batch = std::min(512, round(128 * std::pow(size, 0.3), 32)),
                      .steps = round((quick ? 600 : 1200) * std::sqrt(size), 1)},
          .trees = quick ? 48 : 160};
}

TrainingSet MakeSet(const Samples& samples, const TargetScores& target, int folds) {
  const Index rows = samples.size();
  TrainingSet set{
      .target = target,
      .weights = ArrayXf::NullaryExpr(
          rows, [&](Index i) { return static_cast<float>(std::max(samples.Weight(i), 1e-20)); }),
      .weighted = !samples.weight.empty(),
      .order = Shuffled(rows, 2),
      .scored = std::clamp<Index>(rows * 6 / 10, std::min<Index>(rows, 4000), 30'000),
      .folds = static_cast<int>(std::min<Index>(folds, rows))};
  set.weights *= static_cast<float>(samples.EffectiveRows() / set.weights.cast<double>().sum());
  return set;
}

struct Candidate {
  EncodedRows rows;
  std::vector<MixtureNetwork> networks;
  Selection selection;
};

// Backward elimination: while the useless givens do harm, the networks are trained again without.
Candidate FitSelected(const Samples& samples, const Options& options, const TrainingSet& set,
                      const Budget& budget, EncodedRows rows) {
  const int givens = static_cast<int>(samples.given.size());
  const auto fit = [&](EncodedRows encoded) {
    Candidate candidate{std::move(encoded)};
    const auto& [encoder, features] = candidate.rows;
    candidate.networks =
        FitNetworks(features, std::ssize(encoder.numbers), set, budget.network, [&](int step) {
          if (options.progress) options.progress(step, budget.network.steps);
        });
    candidate.selection = Select(candidate.networks, features, encoder.Owners(), givens, set);
    return candidate;
  };
  Candidate best = fit(std::move(rows));
  for (int round = 0; round < kSelectionRounds; ++round) {
    const Selection& selection = best.selection;
    if (selection.gain < kLeastGain || std::ranges::count(selection.useful, true) == 0) break;
    Candidate next =
        fit(EncodeRows(samples, options.Categories(givens), selection.useful, set.target.value));
    if (next.selection.loss >= selection.loss) break;
    best = std::move(next);
  }
  return best;
}

// Fine enough for the sharper of the out-of-fold answers.
double GridStep(const std::vector<LogisticMixture>& answers) {
  std::vector<float> scales;
  for (const LogisticMixture& answer : answers)
    scales.push_back(std::exp((answer.weights * answer.scales.log()).sum()));
  const auto sharp = scales.begin() + std::ssize(scales) / 10;
  std::ranges::nth_element(scales, sharp);
  return std::clamp(*sharp / 2.0, 0.003, 0.03);
}

// How far each network's mean and log spread lie from the ensemble's, on average over the same
// rows. Left in, they would put each fold's summaries in a cluster, and every new row between
// those.
Eigen::ArrayX2f Offsets(const std::vector<MixtureNetwork>& networks, const Matrix& features) {
  Eigen::ArrayX2f sums = Eigen::ArrayX2f::Zero(std::ssize(networks), 2);
  for (Index k = 0; k < sums.rows(); ++k) {
    const Matrix outputs = networks[k].Outputs(features);
    for (Index i = 0; i < outputs.rows(); ++i) {
      const LogisticMixture answer(&outputs(i, 0));
      sums(k, 0) += answer.Mean();
      sums(k, 1) += std::log(answer.Spread());
    }
  }
  return (sums.rowwise() - sums.colwise().mean()) / static_cast<float>(features.rows());
}

// For each point mass, its observed count over the count that the pool expects. The pool's weights
// rest on too few rows to get a rare value's probability right.
std::vector<float> Calibration(const State& s, const std::vector<Matrix>& log_densities,
                               const std::vector<std::uint16_t>& cells, const TrainingSet& set) {
  const ArrayXf widths = s.grid.Widths();
  Eigen::ArrayXd observed = Eigen::ArrayXd::Zero(s.grid.size());
  Eigen::ArrayXd expected = observed;
  std::vector<float> factors(s.grid.size(), 1);
  if (s.facts.point_masses.empty()) return factors;
  for (Index i = 0; i < set.size(); ++i) observed[cells[i]] += set.weights[i];
  for (std::size_t i = 0; i < log_densities.size(); ++i)
    expected += (set.weights[set.order[i]] * Pooled(log_densities[i], widths, s.pool_weights))
                    .cast<double>();
  expected *= observed.sum() / expected.sum();
  for (Index c = 0; c < s.grid.size(); ++c) {
    if (s.grid.lower[c] == s.grid.upper[c])
      factors[c] = static_cast<float>((observed[c] + 1) / (expected[c] + 1));
  }
  return factors;
}

// The operator on the scored rows' summaries, but for those that are `held`.
MixtureConditional FitOperator(const Samples& summaries, const Options& options,
                               const TargetFacts& facts, const std::function<bool(Index)>& held) {
  Options own{facts.discrete               ? TargetType::kDiscrete
              : facts.point_masses.empty() ? TargetType::kContinuous
                                           : TargetType::kAuto,
              options.bounds};
  // Within the pool, averaging over reflections gains nothing.
  own.model = options.model.value_or(Pretrained::Shipped(2)).Unaveraged();
  return FitMixture(Canonical(summaries.Where(std::not_fn(held))), own);
}

}  // namespace

std::optional<PooledConditional> FitPooled(const Samples& samples, const Options& options) {
  const std::size_t givens = samples.given.size();
  if (samples.target.front() == samples.target.back()) return std::nullopt;
  const TargetScale scale(samples, options);
  const TargetScores target = scale.Score(samples.target);
  const Budget budget = BudgetFor(samples.EffectiveRows(), givens, options.effort);
  const TrainingSet set = MakeSet(samples, target, budget.folds);
  const auto scored = std::span(set.order).first(set.scored);
  const Index pooled = std::min(set.scored, kMostPooled);
  State s{.facts = scale.facts()};

  EncodedRows all =
      EncodeRows(samples, options.Categories(givens), std::vector(givens, true), target.value);
  if (all.features.cols() == 0) return std::nullopt;
  s.additive_encoder = all.encoder;
  const AdditiveFit additive =
      FitAdditive(all.features, std::ssize(all.encoder.numbers), all.encoder.Owners(), set);
  s.additive = additive.model;

  Candidate chosen = FitSelected(samples, options, set, budget, std::move(all));
  const Matrix& features = chosen.rows.features;
  const Matrix outputs = OutOfFold(chosen.networks, features(scored, Eigen::placeholders::all));
  std::vector<LogisticMixture> answers;
  for (Index i = 0; i < set.scored; ++i) answers.emplace_back(&outputs(i, 0));
  s.encoder = std::move(chosen.rows.encoder);
  s.networks = std::move(chosen.networks);
  s.importance = std::move(chosen.selection.importance);
  s.grid = scale.Grid(GridStep(answers));
  std::vector<std::uint16_t> cells(samples.size());
  std::ranges::transform(samples.target, cells.begin(), [&](double x) { return s.grid.Locate(x); });

  // With one given the trees would add only their size.
  std::optional<ForestFit> forest;
  if (givens > 1) forest = FitForest(features, set, s.grid, cells, budget.trees, pooled);
  const Eigen::ArrayX2f offsets =
      Offsets(s.networks,
              features(scored.first(std::min<Index>(set.scored, 500)), Eigen::placeholders::all));
  Eigen::ArrayXXf means(set.scored, forest ? 3 : 2);
  for (Index i = 0; i < set.scored; ++i)
    means(i, 0) = answers[i].Mean() - offsets(i % set.folds, 0);
  means.col(1) = additive.means;
  if (forest) means.col(2) = forest->means;
  s.location_weights = StackingWeights(means, target.value(scored), set.weights(scored));

  // Leaving a row out moves a mean away from its target, by about 1 / n. Where the givens say
  // nothing the operator would learn just that, so a little noise hides it.
  const double jitter = 0.03 + 3 / static_cast<double>(set.size());
  Random random{13};
  Samples summaries{.given = {{}, {}}};
  for (Index i = 0; i < set.scored; ++i) {
    Point point = Summaries(s.location_weights, means.row(i),
                            std::log(answers[i].Spread()) - offsets(i % set.folds, 1));
    point[0] += jitter * answers[i].Spread() * random.Normal();
    point[1] += jitter * random.Normal();
    summaries.target.push_back(samples.target[scored[i]]);
    for (int a = 0; a < 2; ++a) summaries.given[a].push_back(point[a]);
    if (set.weighted) summaries.weight.push_back(samples.weight[scored[i]]);
  }
  // The last of these fits leaves nothing out.
  const Index folds = set.scored >= 2 * pooled ? 1 : 3;
  std::vector<MixtureConditional> operators(folds + 1);
  ParallelFor(folds + 1, [&](Index fold) {
    operators[fold] = FitOperator(summaries, options, s.facts,

                                  [&](Index i) { return i < pooled && i % folds == fold; });
  });

  const ArrayXf widths = s.grid.Widths();
  const KernelSmoother smoother(s.grid);
  std::vector<Matrix> log_densities(pooled);
  std::vector<Index> true_cells(pooled);
  ParallelRanges(pooled, 32, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      std::optional<ArrayXf> trees;
      if (forest)
        trees =
            smoother.Mixed(forest->histograms.row(i).transpose(), forest->forest.kernel_weights);
      log_densities[i] =
          LogDensities(Members(answers[i].Masses(s.grid.edges),
                               s.grid.Masses(operators[i % folds].At(summaries.Given(i))), trees),
                       widths);
      true_cells[i] = cells[scored[i]];
    }
  });
  s.pool_weights =
      PoolingWeights(log_densities, widths, true_cells, set.weights(scored.first(pooled)),
                     forest ? std::vector{0.45F, 0.4F, 0.15F} : std::vector{0.5F, 0.5F});
  s.calibration = Calibration(s, log_densities, cells, set);
  s.summaries = std::move(operators.back());
  if (forest) s.forest = std::move(forest->forest);
  return PooledConditional(std::move(s));
}

}  // namespace condop::estimator
