#include "estimator/operator/direct_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "estimator/operator/tasks.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

constexpr Index kMostStandardised = 1'000'000;
constexpr Index kMostScored = 50'000;

Index Stride(Index rows, Index most) { return (rows - 1) / most + 1; }

// Adds the parts' complexity to `complexity`.
MixtureConditional FitMixture(const TaskList& tasks, const Pretrained& model, double& complexity) {
  constexpr int kTypical = MixtureConditional::kTypicalLevels;
  const Samples& samples = tasks.samples();
  const Partition& partition = tasks.partition();
  MixtureConditional mixture{};
  for (std::size_t a = 0; a < samples.given.size(); ++a) {
    const std::vector<double>& column = samples.given[a];
    const bool constant = std::ranges::all_of(column, [&](double v) { return v == column[0]; });
    MixtureConditional::Axis& axis =
        mixture.axes.emplace_back(tasks.categories()[a], std::vector{column[0]}, constant);
    if (!axis.categories) continue;
    const std::vector<double> sorted = samples.Representatives(column);
    axis.typical.resize(kTypical);
    for (int k = 0; k < kTypical; ++k)
      axis.typical[k] = sorted[(2 * k + 1) * sorted.size() / (2L * kTypical)];
  }
  mixture.segments = partition.segments;
  mixture.facts = FactsOf(partition);
  if (partition.segments.size() > 1) mixture.labels = ApplyOperator(tasks.OfLabels(), model);
  for (int part = 0; part < std::ssize(partition.parts); ++part) {
    const Histograms histograms = tasks.OfPart(part);
    mixture.parts.push_back({partition.parts[part], {{{}, ApplyOperator(histograms, model)}}});
    if (!std::ranges::all_of(mixture.axes, &MixtureConditional::Axis::constant))
      complexity += Complexity(mixture.parts.back().views[0].density, histograms.coarse);
    const Warp& warp = histograms.coarse.target;
    mixture.facts.resolution = std::max(mixture.facts.resolution, warp.resolution);
    if (!samples.weight.empty()) continue;
    mixture.facts.remote_rows += std::ranges::count_if(samples.target, [&](double x) {
      return (x < warp.range.lower || x > warp.range.upper) && partition.Part(x) == part;
    });
  }
  return mixture;
}

// Scales each label to its observed count, by iterative proportional fitting. The more labels there
// are, the more the operator's smoothing across them is worth, and the more rows it counts for.
void BalanceLabels(const TaskList& tasks, MixtureConditional& mixture) {
  const Samples& samples = tasks.samples();
  const Index labels = std::ssize(mixture.segments);
  if (labels == 1) return;
  ArrayXd observed = ArrayXd::Zero(labels);
  for (Index i = 0; i < samples.size(); ++i)
    observed[tasks.partition().Label(samples.target[i])] += samples.Weight(i);
  observed *= samples.EffectiveRows() / observed.sum();
  const Index stride =
      Stride(samples.size(),
             std::min(std::clamp<Index>(samples.size() / 8, 256, 4000), 2'000'000 / labels));
  Eigen::MatrixXd shares(labels, (samples.size() - 1) / stride + 1);
  ArrayXd weights(shares.cols());
  ParallelRanges(shares.cols(), 128, [&](Index begin, Index end) {
    for (Index j = begin; j < end; ++j) {
      const operators::Univariate p = mixture.labels->At(GridPointAt(samples, j * stride));
      for (Index k = 0; k < labels; ++k)
        shares(k, j) = p.Cdf(static_cast<double>(k) + 0.5) - p.Cdf(static_cast<double>(k) - 0.5);
      weights[j] = samples.Weight(j * stride);
    }
  });
  weights *= observed.sum() / weights.sum();
  ArrayXd factors = ArrayXd::Ones(labels);
  const auto expected = [&] {
    const ArrayXd totals = shares.transpose() * factors.matrix();
    return ArrayXd(factors * (shares * (weights / totals).matrix()).array() + 1e-200);
  };
  const double prior = std::pow(labels - 1, 2) / 2;
  const ArrayXd wanted = (observed.square() + prior * expected()) / (observed + prior);
  for (int iteration = 0; iteration < 8; ++iteration) factors *= wanted / expected();
  mixture.factors.assign(factors.begin(), factors.end());
}

// The w with the greatest likelihood of the mixture of both frames. To second order it is the
// pool's too, which would need each row's normaliser. `ratios` are residual over plain, on
// rows that the operator saw. `optimism` is how much more that flatters the plain frame, in nats,
// as in Mallows model averaging (Hansen, 2007).
double FrameWeight(const ArrayXd& ratios, const ArrayXd& weights, double optimism) {
  constexpr double kPriorRows = 3;  // In favour of each.
  operators::Interval w{0.02, 0.98};
  for (int step = 0; step < 16; ++step) {
    const double middle = std::midpoint(w.lower, w.upper);
    const double slope = (weights * (ratios - 1) / (1 + middle * (ratios - 1))).sum() + optimism +
                         kPriorRows * (1 / middle - 1 / (1 - middle));
    (slope > 0 ? w.lower : w.upper) = middle;
  }
  return std::midpoint(w.lower, w.upper);
}

TailBalance BalanceTails(const DirectConditional& conditional, const Samples& rows,
                         const LocationScaleFit& fit) {
  std::vector<AnchoredRow> anchored;
  for (Index i = 0; i < rows.size(); ++i) {
    anchored.push_back({std::clamp(rows.target[i], fit.range.lower, fit.range.upper),
                        rows.Weight(i), AnchorOf(fit.model.transform, fit.left_out[i])});
  }
  return FitTailBalance(anchored, [&](std::size_t i) {
    return conditional.Unbalanced(rows.Given(static_cast<Index>(i)));
  });
}

// Scores every stride-th of `rows`, which are every skip-th of the tasks' own, and weighs the
// frames.
std::vector<RowScore> ScoreAndWeigh(const TaskList& tasks, const Samples& rows, Index skip,
                                    Index stride, const LocationScaleFit* fit, double optimism,
                                    DirectConditional& conditional) {
  const Index count = (rows.size() - 1) / stride + 1;
  std::vector<Index> places(count, -1);  // Among the continuous rows.
  for (Index i = 0, place = 0; i < rows.size(); ++i) {
    if (tasks.partition().Part(rows.target[i]) == Segment::kPointMass) continue;
    if (i % stride == 0) places[i / stride] = place;
    ++place;
  }
  const RowScorer plain(conditional.plain);
  std::optional<RowScorer> residual;
  if (fit != nullptr) residual.emplace(conditional.standardised->residual);
  std::vector<RowScorer::Scores> scores(count);
  std::vector<RowScore> others(count);
  ArrayXd ratios = ArrayXd::Ones(count);
  const double radius = conditional.plain.facts.resolution / 2;
  ParallelRanges(count, 256, [&](Index begin, Index end) {
    for (Index j = begin; j < end; ++j) {
      const double x = rows.target[j * stride];
      scores[j] = plain.At(GridPointAt(tasks.samples(), j * stride * skip), x, radius);
      others[j] = scores[j].own;
      if (!residual || places[j] < 0) continue;
      const auto [location, scale] = fit->left_out[places[j]];
      const double lower = fit->model.transform(x - radius);
      const double upper = fit->model.transform(x + radius);
      others[j] =
          residual
              ->At(conditional.standardised->residual.Held(GridPointAt(rows, j * stride)),
                   (std::midpoint(lower, upper) - location) / scale, (upper - lower) / 2 / scale)
              .own;
      const double trust = conditional.Trust(fit->model.transform.Inverse(location));
      others[j] = {std::lerp(scores[j].own.below, others[j].below, trust),
                   std::lerp(scores[j].own.mass, others[j].mass, trust)};
      ratios[j] = std::clamp(others[j].mass / scores[j].own.mass, 1e-6, 1e6);
    }
  });
  double weight = 0;
  if (residual) {
    ArrayXd weights = ArrayXd::NullaryExpr(count, [&](Index j) { return rows.Weight(j * stride); });
    weights *= weights.sum() / weights.square().sum();
    // Many levels were placed by the rows' own targets, so no row can judge the plain frame. Its
    // grid cannot tell them apart either.
    constexpr double kAmongManyLevels = 0.9;
    const bool placed = std::ranges::any_of(
        tasks.categories(), [](const auto& levels) { return levels && levels->one_by_one; });
    weight = placed ? kAmongManyLevels : FrameWeight(ratios, weights, optimism);
    conditional.standardised->weight = weight;
  }
  for (Index j = 0; j < count; ++j) {
    const auto [own, share] = scores[j];
    // The parts come after all the point masses.
    others[j] = places[j] < 0
                    ? own
                    : RowScore{1 - share + share * std::lerp(own.below, others[j].below, weight),
                               share * std::lerp(own.mass, others[j].mass, weight)};
  }
  return others;
}

}  // namespace

DirectFit FitDirect(Samples samples, const Options& options) {
  const int givens = static_cast<int>(samples.given.size());
  const Pretrained& model = options.model ? *options.model : Pretrained::Shipped(givens);
  Require(model.feature_spec().givens == givens, "the model takes {} given column(s), not {}",
          model.feature_spec().givens, givens);
  const Index skip = Stride(samples.size(), kMostStandardised);
  const Samples rows = samples.Where([&](Index i) { return i % skip == 0; });
  const TaskList tasks(std::move(samples), options, model.feature_spec());
  const Samples continuous = rows.Where(
      [&](Index i) { return tasks.partition().Part(rows.target[i]) != Segment::kPointMass; });

  DirectConditional conditional;
  std::optional<ResidualTable> table;
  std::array<double, 2> complexity = {};
  ParallelFor(2, [&](Index frame) {
    if (frame == 1) {
      conditional.plain = FitMixture(tasks, model, complexity[1]);
      BalanceLabels(tasks, conditional.plain);
      return;
    }
    table = Standardise(continuous, options, model.feature_spec());
    if (table)
      conditional.standardised = {table->fit.model, FitMixture(table->tasks, model, complexity[0])};
  });
  // Residuals with a point mass have no density to pool.
  if (table && !conditional.standardised->residual.facts.point_masses.empty()) {
    table.reset();
    conditional.standardised.reset();
  }
  const Index stride = Stride(rows.size(), kMostScored);
  std::vector<RowScore> scores =
      ScoreAndWeigh(tasks, rows, skip, stride, table ? &table->fit : nullptr,
                    complexity[1] - complexity[0], conditional);
  if (table) conditional.standardised->balance = BalanceTails(conditional, continuous, table->fit);
  return {std::move(conditional), rows.Where([&](Index i) { return i % stride == 0; }),
          std::move(scores)};
}

}  // namespace condop::estimator
