#include "estimator/learners/pooled_fit.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "estimator/learners/pool.h"
#include "estimator/learners/selection.h"
#include "estimator/operator/direct_fit.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using State = PooledConditional::State;

constexpr Index kMostPooled = 3000;
// Among more givens, the terms that pass by chance would flatter a surface's leave-one-out means.
constexpr std::size_t kMostDetailed = 30;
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
          .trees = quick || givens == 1 ? 48 : 160};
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
    if (selection.gain < kLeastGain || !std::ranges::contains(selection.useful, true)) break;
    Candidate next =
        fit(EncodeRows(samples, options.Categories(givens), selection.useful, set.target.value));
    if (next.selection.loss >= selection.loss) break;
    best = std::move(next);
  }
  return best;
}

// Fine enough for the sharper of the out-of-fold answers, and about a sixth of the bin that Scott's
// rule gives a histogram of the rows.
double GridStep(const std::vector<LogisticMixture>& answers, double rows) {
  std::vector<float> scales;
  for (const LogisticMixture& answer : answers)
    scales.push_back(std::exp((answer.weights * answer.scales.log()).sum()));
  const auto sharp = scales.begin() + std::ssize(scales) / 10;
  std::ranges::nth_element(scales, sharp);
  return std::clamp(*sharp / 2.0, 0.003, std::clamp(0.6 / std::cbrt(rows), 0.03, 0.06));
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

// How a part of the rows must be read, to agree with the whole.
Options ForParts(Options options, const TargetFacts& facts) {
  options.target_type = facts.discrete               ? TargetType::kDiscrete
                        : facts.whole                ? TargetType::kCount
                        : facts.point_masses.empty() ? TargetType::kContinuous
                                                     : TargetType::kAuto;
  return options;
}

// A member that is fitted again for each fold of the pooled rows.
class CrossFit {
 public:
  // The i-th pooled row is the row place(i) of `samples`, which need not be canonical.
  CrossFit(const Samples& samples, const Options& options, Index pooled, Index folds,
           const std::function<Index(Index)>& place)
      : fits_(folds) {
    ParallelFor(folds, [&](Index fold) {
      std::vector<bool> held(samples.size());
      for (Index i = fold; i < pooled; i += folds) held[place(i)] = true;
      fits_[fold] = FitDirect(Canonical(samples.Where([&](Index i) { return !held[i]; })), options)
                        .conditional;
    });
  }

  [[nodiscard]] operators::Univariate At(Index i, const Point& given) const {
    return fits_[i % fits_.size()].At(given);
  }

 private:
  std::vector<DirectConditional> fits_;
};

// The surface's leave-one-out means of z, for the scored rows.
ArrayXf FitDetail(const Samples& samples, const Options& options, const TrainingSet& set,
                  State& s) {
  const auto rows = std::span(set.order).first(std::min<Index>(set.size(), 3 * set.scored));
  const auto some = [&](const std::vector<double>& column) {
    std::vector<double> values;
    for (const Index row : rows.first(column.empty() ? 0 : rows.size()))
      values.push_back(column[row]);
    return values;
  };
  Samples own{some(samples.target), {}, some(samples.weight)};
  for (const std::vector<double>& column : samples.given) own.given.push_back(some(column));
  const SurfaceDesign design(own, options.Categories(own.given.size()));
  SurfaceFit fit(design);
  for (int cycle = 0; cycle < 3; ++cycle)
    fit.Update(set.target.value(rows).cast<double>(), set.weights(rows).cast<double>());
  s.detail = fit.surface();
  return fit.LeftOut().head(set.scored).cast<float>();
}

// What the learners say of the scored rows, each without that row's fold.
struct OutOfFoldAnswers {
  std::vector<LogisticMixture> networks;
  ForestFit forest;
  std::vector<Point> summaries;
  std::vector<std::uint16_t> cells;  // Of all the rows' targets.
};

// Fits all but the operator and the pool. Empty if every given is constant.
std::optional<OutOfFoldAnswers> FitLearners(const Samples& samples, const Options& options,
                                            const TargetScale& scale, const TrainingSet& set,
                                            const Budget& budget, State& s) {
  const std::size_t givens = samples.given.size();
  const auto scored = std::span(set.order).first(set.scored);
  EncodedRows all =
      EncodeRows(samples, options.Categories(givens), std::vector(givens, true), set.target.value);
  if (all.features.cols() == 0) return std::nullopt;
  s.additive_encoder = all.encoder;
  const AdditiveFit additive =
      FitAdditive(all.features, std::ssize(all.encoder.numbers), all.encoder.Owners(), set);
  s.additive = additive.model;

  Candidate chosen = FitSelected(samples, options, set, budget, std::move(all));
  const Matrix& features = chosen.rows.features;
  const Matrix outputs = OutOfFold(chosen.networks, features(scored, Eigen::placeholders::all));
  OutOfFoldAnswers answers;
  for (Index i = 0; i < set.scored; ++i) answers.networks.emplace_back(&outputs(i, 0));
  s.encoder = std::move(chosen.rows.encoder);
  s.networks = std::move(chosen.networks);
  s.importance = std::move(chosen.selection.importance);
  s.grid = scale.Grid(GridStep(answers.networks, samples.EffectiveRows()));
  for (const double x : samples.target) answers.cells.push_back(s.grid.Locate(x));
  answers.forest = FitForest(features, set, s.grid, answers.cells, budget.trees,
                             std::min(set.scored, kMostPooled));
  s.forest = std::move(answers.forest.forest);

  const Eigen::ArrayX2f offsets =
      Offsets(s.networks,
              features(scored.first(std::min<Index>(set.scored, 500)), Eigen::placeholders::all));
  Eigen::ArrayXXf means(set.scored, givens <= kMostDetailed ? 4 : 3);
  for (Index i = 0; i < set.scored; ++i)
    means(i, 0) = answers.networks[i].Mean() - offsets(i % set.folds, 0);
  means.col(1) = additive.means;
  means.col(2) = answers.forest.means;
  if (givens <= kMostDetailed) means.col(3) = FitDetail(samples, options, set, s);
  s.location_weights = StackingWeights(means, set.target.value(scored), set.weights(scored));
  for (Index i = 0; i < set.scored; ++i)
    answers.summaries.push_back(
        Summaries(s.location_weights, means.row(i),
                  std::log(answers.networks[i].Spread()) - offsets(i % set.folds, 1)));
  return answers;
}

// The scored rows' targets, with their summaries as the givens.
Samples OnSummaries(const Samples& samples, const TrainingSet& set,
                    const OutOfFoldAnswers& answers) {
  // Leaving a row out moves a mean away from its target, by about 1 / n. Where the givens say
  // nothing the operator would learn just that, so a little noise hides it.
  const double jitter = 0.03 + 3 / static_cast<double>(set.size());
  Random random{13};
  Samples rows{.given = {{}, {}}};
  for (Index i = 0; i < set.scored; ++i) {
    const Point& point = answers.summaries[i];
    rows.target.push_back(samples.target[set.order[i]]);
    rows.given[0].push_back(point[0] + jitter * answers.networks[i].Spread() * random.Normal());
    rows.given[1].push_back(point[1] + jitter * random.Normal());
    if (set.weighted) rows.weight.push_back(samples.weight[set.order[i]]);
  }
  return rows;
}

// Fits the operator, and weighs all the members.
void FitPool(const Samples& samples, const Options& options, const TrainingSet& set,
             const OutOfFoldAnswers& answers, const std::optional<Incumbent>& incumbent, State& s) {
  const Index pooled = std::min(set.scored, kMostPooled);
  const auto folds = [&](Index rows) { return rows >= 2 * pooled ? 1 : 3; };
  const Samples summaries = OnSummaries(samples, set, answers);
  Options own = ForParts({.bounds = options.bounds}, s.facts);
  // Within the pool, averaging over the givens' orders gains nothing, and the cells hide finer
  // pieces.
  own.model = (options.model && options.model->feature_spec().givens == 2 ? *options.model
                                                                          : Pretrained::Shipped(2))
                  .Quick();
  std::optional<CrossFit> on_summaries;
  std::optional<CrossFit> on_givens;
  ParallelFor(3, [&](Index job) {
    if (job == 0) on_summaries.emplace(summaries, own, pooled, folds(set.scored), std::identity());
    if (job == 1) s.summaries = FitDirect(Canonical(summaries), own).conditional;
    if (job == 2 && incumbent)
      on_givens.emplace(samples, ForParts(options, s.facts), pooled,
                        set.size() >= 6 * pooled ? 1 : 6, [&](Index i) { return set.order[i]; });
  });

  const ArrayXf widths = s.grid.Widths();
  const KernelSmoother smoother(s.grid);
  std::vector<Matrix> log_densities(pooled);
  std::vector<Index> true_cells(pooled);
  ParallelRanges(pooled, 32, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      std::vector<ArrayXf> members = {
          answers.networks[i].Masses(s.grid.edges),
          s.grid.Masses(on_summaries->At(i, summaries.Given(i))),
          smoother.Mixed(answers.forest.histograms.row(i).transpose(), s.forest.kernel_weights)};
      if (on_givens)
        members.push_back(s.grid.Masses(on_givens->At(i, samples.Given(set.order[i]))));
      log_densities[i] = LogDensities(Members(members), widths);
      true_cells[i] = answers.cells[set.order[i]];
    }
  });
  s.pool_weights = PoolingWeights(
      log_densities, widths, true_cells, set.weights(std::span(set.order).first(pooled)),
      incumbent ? std::vector{0.35F, 0.2F, 0.1F, 0.35F} : std::vector{0.45F, 0.4F, 0.15F});
  if (incumbent) {
    const auto share = static_cast<float>(incumbent->share);
    for (float& weight : s.pool_weights) weight *= 1 - share;
    s.pool_weights.back() += share;
    s.direct = incumbent->conditional;
  }
  s.calibration = Calibration(s, log_densities, answers.cells, set);
}

// The noise of too few trees counts in proportion to the forest's weight, and each tree slows every
// answer.
void ThinForest(State& s) {
  constexpr Index kFewest = 40;
  constexpr float kTreesForAll = 500;
  const float weight = std::max(s.pool_weights[2], s.location_weights[2]);
  s.forest.trees.resize(
      std::min(std::ssize(s.forest.trees), std::max(kFewest, std::lround(kTreesForAll * weight))));
}

// On the scored rows, whose anchors are out of fold.
TailBalance BalanceTails(const PooledConditional& pool, const Samples& samples,
                         const TrainingSet& set, const OutOfFoldAnswers& answers) {
  const TargetGrid& grid = pool.state().grid;
  std::vector<AnchoredRow> rows;
  std::vector<Index> places;
  for (Index i = 0; i < set.scored; ++i) {
    const Index row = set.order[i];
    if (grid.lower[answers.cells[row]] == grid.upper[answers.cells[row]]) continue;
    rows.push_back({std::clamp(samples.target[row], grid.Target(-kRemote), grid.Target(kRemote)),
                    samples.Weight(row), AnchorOf(grid, answers.summaries[i])});
    places.push_back(row);
  }
  if (rows.empty()) return {};
  return FitTailBalance(rows,
                        [&](std::size_t i) { return pool.Unbalanced(samples.Given(places[i])); });
}

}  // namespace

std::optional<PooledConditional> FitPooled(const Samples& samples, const Options& options,
                                           const std::optional<Incumbent>& incumbent) {
  if (samples.target.front() == samples.target.back()) return std::nullopt;
  const TargetScale scale(samples, options);
  const TargetScores target = scale.Score(samples.target);
  const Budget budget = BudgetFor(samples.EffectiveRows(), samples.given.size(), options.effort);
  const TrainingSet set = MakeSet(samples, target, budget.folds);
  State s{.facts = scale.facts(), .tabulated = true};
  const std::optional<OutOfFoldAnswers> answers =
      FitLearners(samples, options, scale, set, budget, s);
  if (!answers) return std::nullopt;
  FitPool(samples, options, set, *answers, incumbent, s);
  ThinForest(s);
  PooledConditional pool(std::move(s));
  pool.SetBalance(BalanceTails(pool, samples, set, *answers));
  return pool;
}

}  // namespace condop::estimator
