#include "estimator/diagnostics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/random.h"
#include "estimator/evaluation/baselines.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using std::int64_t;

constexpr int kFolds = 5;
constexpr int64_t kMostForFolds = 50'000;
constexpr int64_t kHeldOut = 10'000;
// A uniform forecast is mixed in, so that one missed row cannot decide the log score.
constexpr double kUniformShare = 1e-3;

class Scorer {
 public:
  explicit Scorer(const std::vector<double>& sorted) : bins_(sorted, 128) {
    for (const double edge : TargetBins(sorted, 32).edges)
      coarse_.push_back(std::min(bins_.Locate(edge), std::ssize(bins_.edges) - 1));
  }

  [[nodiscard]] const TargetBins& bins() const { return bins_; }

  [[nodiscard]] Scores Score(const ArrayXd& cdf, double x) const {
    const Index bin = bins_.Locate(x);
    const auto above = std::ranges::lower_bound(coarse_, bin);
    const double mass = (above == coarse_.end() ? 1 : cdf[*above]) -
                        (above == coarse_.begin() ? 0 : cdf[above[-1]]);
    Scores scores{-std::log(std::lerp(std::max(mass, 0.0),
                                      1 / static_cast<double>(coarse_.size() + 1), kUniformShare))};
    for (Index e = 0; e < cdf.size(); ++e) {
      scores.crps +=
          std::pow(cdf[e] - (bin <= e ? 1 : 0), 2) * (bins_.medians[e + 1] - bins_.medians[e]);
    }
    return scores;
  }

 private:
  TargetBins bins_;
  std::vector<Index> coarse_;  // The edges that the log score uses.
};

struct Outcome {
  Point given;
  double weight;
  double pit;
  std::array<Scores, 3> scores;
  std::vector<double> worth;
};

// About `valued` of the test rows also get the worth of each given.
void Forecast(Samples training, const Samples& test, const std::vector<bool>& category,
              const Fitter& fit, const Scorer& scorer, int64_t valued,
              std::vector<Outcome>& outcomes) {
  const Baselines baselines(training, category, scorer.bins());
  // By the same method, so that a gain is the givens' and not that of smoothing.
  const Point zeros(category.size());
  const operators::Univariate unconditional =
      fit(Canonical({training.target,
                     std::vector(zeros.size(), std::vector<double>(training.size())),
                     training.weight}))
          ->At(zeros);
  const std::unique_ptr<const Conditional> fitted = fit(std::move(training));
  const std::size_t first = outcomes.size();
  Random random{first};
  for (int64_t i = 0; i < test.size(); ++i)
    outcomes.push_back({test.Given(i), test.Weight(i), random.Uniform()});
  const int64_t stride = (test.size() - 1) / valued + 1;
  ParallelRanges(test.size(), 16, [&](int64_t begin, int64_t end) {
    const std::vector<double>& edges = scorer.bins().edges;
    for (int64_t i = begin; i < end; ++i) {
      Outcome& outcome = outcomes[first + i];
      const double x = test.target[i];
      const operators::Univariate answer = fitted->At(outcome.given);
      const auto score = [&](const operators::Univariate& p) {
        return scorer.Score(
            ArrayXd::NullaryExpr(std::ssize(edges), [&](Index e) { return p.Cdf(edges[e]); }), x);
      };
      // A rounded value stands for an interval, over which the PIT is spread as well.
      const double reach = answer.Mass(x) > 0 ? 0 : fitted->target_facts().resolution / 2;
      outcome.pit =
          std::lerp(answer.Cdf(x - reach) - answer.Mass(x), answer.Cdf(x + reach), outcome.pit);
      outcome.scores = {score(answer), scorer.Score(baselines.PlugIn(outcome.given), x),
                        score(unconditional)};
      const double own = outcome.scores[0].log_score;
      if (category.size() == 1) outcome.worth = {outcome.scores[2].log_score - own};
      for (int a = 0; category.size() > 1 && i % stride == 0 && a < std::ssize(category); ++a) {
        CheckInterrupt();
        const bool idle = std::isnan(outcome.given[a]) || !fitted->Uses(a);
        const auto without = idle ? std::nullopt : fitted->Without(outcome.given, a);
        if (idle || without) outcome.worth.push_back(idle ? 0 : score(*without).log_score - own);
      }
    }
  });
}

double TotalWeight(std::span<const Outcome> outcomes) {
  return std::accumulate(outcomes.begin(), outcomes.end(), 0.0,
                         [](double sum, const Outcome& o) { return sum + o.weight; });
}

Coverage Cover(std::span<const Outcome> outcomes, std::size_t axis) {
  Coverage coverage{{outcomes.front().given[axis], outcomes.back().given[axis]},
                    std::ssize(outcomes)};
  const double total = TotalWeight(outcomes);
  for (const Outcome& outcome : outcomes) {
    for (std::size_t k = 0; k < kCoverageLevels.size(); ++k) {
      if (std::abs(2 * outcome.pit - 1) <= kCoverageLevels[k])
        coverage.shares[k] += outcome.weight / total;
    }
  }
  return coverage;
}

std::vector<Estimate> Worth(std::vector<Outcome> outcomes, std::size_t givens) {
  std::erase_if(outcomes, [&](const Outcome& outcome) { return outcome.worth.size() != givens; });
  const double total = TotalWeight(outcomes);
  std::vector<Estimate> estimates(outcomes.empty() ? 0 : givens);
  for (std::size_t a = 0; a < estimates.size(); ++a) {
    auto& [mean, error] = estimates[a];
    for (const Outcome& outcome : outcomes) mean += outcome.weight / total * outcome.worth[a];
    for (const Outcome& outcome : outcomes)
      error += std::pow(outcome.weight / total * (outcome.worth[a] - mean), 2);
    error = std::sqrt(error);
  }
  return estimates;
}

void Aggregate(std::vector<Outcome> outcomes, const std::vector<bool>& category,
               Diagnostics& result) {
  const double total = TotalWeight(outcomes);
  result.worth = Worth(outcomes, category.size());
  const std::array means = {&result.ours, &result.plug_in, &result.unconditional};
  for (const auto& [given, weight, pit, scores, worth] : outcomes) {
    for (std::size_t m = 0; m < means.size(); ++m) {
      means[m]->log_score += weight / total * scores[m].log_score;
      means[m]->crps += weight / total * scores[m].crps;
    }
    result.pit[std::clamp(static_cast<int>(pit * 10), 0, 9)] += weight / total;
  }
  for (std::size_t a = 0; a < category.size(); ++a) {
    const auto value = [a](const Outcome& outcome) { return outcome.given[a]; };
    const auto lacking = std::ranges::stable_partition(
        outcomes, [&](const Outcome& o) { return !std::isnan(value(o)); });
    const std::span known(outcomes.begin(), lacking.begin());
    std::ranges::stable_sort(known, {}, value);
    if (a == 0) result.coverage = Cover(outcomes, a);
    std::vector<Coverage>& groups = result.by_given.emplace_back();
    const std::ptrdiff_t size = category[a] ? 1 : (std::ssize(known) + 4) / 5;
    for (auto first = known.begin(); first != known.end();) {
      const auto end = std::ranges::upper_bound(
          known, value(first[std::min(size, known.end() - first) - 1]), {}, value);
      groups.push_back(Cover({first, end}, a));
      first = end;
    }
  }
}

}  // namespace

Diagnostics Diagnose(Samples samples, const Options& options, std::optional<Samples> test) {
  samples = Prepared(std::move(samples), options);
  if (test) {
    test = WithContext("the test rows",
                       [&] { return Checked(std::move(*test), options, /*fewest_rows=*/1); });
  }
  return Diagnose(samples, options.Categories(samples.given.size()), FitterFor(options), test,
                  options.progress);
}

Diagnostics Diagnose(const Samples& samples, const std::vector<bool>& category, const Fitter& fit,
                     const std::optional<Samples>& test, const ProgressReport& progress) {
  const int64_t valued = std::clamp<int64_t>(10'000 / std::ssize(category), 200, 1000);
  const Scorer scorer(samples.Representatives(samples.target));
  Diagnostics result;
  std::vector<Outcome> outcomes;
  if (test) {
    Require(test->given.size() == samples.given.size(), "the test rows have other givens");
    Forecast(samples, *test, category, fit, scorer, valued, outcomes);
  } else {
    Require(samples.EffectiveRows() >= 2 * kMinRows, "cross-validation needs at least {} rows",
            2 * kMinRows);
    result.folds = samples.size() > kMostForFolds ? 1 : kFolds;
    const std::vector<int64_t> places = Shuffled(samples.size(), 0);
    for (int fold = 0; fold < result.folds; ++fold) {
      const auto held = [&](int64_t i) {
        return result.folds == 1 ? places[i] < kHeldOut : places[i] % kFolds == fold;
      };
      Forecast(samples.Where(std::not_fn(held)), samples.Where(held), category, fit, scorer,
               valued / result.folds, outcomes);
      if (progress) progress(fold + 1, result.folds);
    }
  }
  Aggregate(std::move(outcomes), category, result);
  return result;
}

}  // namespace condop::estimator
