#include "estimator/diagnostics.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "estimator/evaluation/folds.h"
#include "estimator/evaluation/tally.h"
#include "estimator/evaluation/verdict.h"

namespace condop::estimator {
namespace {

using std::int64_t;

// Returns the number of folds.
int CrossValidate(const Samples& samples, const Units& units, int64_t valued,
                  const ProgressReport& progress, Forecaster& forecaster) {
  Require(samples.EffectiveRows() >= 2 * kMinRows, "cross-validation needs at least {} rows",
          2 * kMinRows);
  const Folds folds = AssignFolds(samples.size(), units);
  for (int fold = 0; fold < folds.count; ++fold) {
    Samples training = samples.Where([&](int64_t i) { return folds.of_row[i] != fold; });
    Require(training.size() >= kMinRows,
            "without the largest group only {} rows are left, and a fit needs {}", training.size(),
            kMinRows);
    std::vector<int64_t> rows;
    for (int64_t i = 0; i < samples.size(); ++i) {
      if (folds.of_row[i] == fold && folds.scored[i]) rows.push_back(i);
    }
    forecaster.Forecast(std::move(training), samples, rows, units, valued / folds.count);
    if (progress) progress(fold + 1, folds.count);
  }
  return folds.count;
}

}  // namespace

Diagnostics Diagnose(Samples samples, const Options& options, std::optional<Samples> test,
                     HoldOut split, std::vector<double> groups) {
  const RowOrder order(test ? *test : samples, std::move(groups));
  samples = Prepared(std::move(samples), options);
  if (test) {
    test = WithContext("the test rows",
                       [&] { return Prepared(std::move(*test), options, /*fewest_rows=*/1); });
  }
  const Samples& scored = test ? *test : samples;
  const std::vector<bool> category = options.Categories(scored.given.size());
  return Diagnose(samples, category, FitterFor(options), test, options.progress,
                  FindUnits(scored, category, order, split));
}

Diagnostics Diagnose(const Samples& samples, const std::vector<bool>& category, const Fitter& fit,
                     const std::optional<Samples>& test, const ProgressReport& progress,
                     const Units& units) {
  Require(units.count == 0 || std::ssize(units.of_row) == (test ? *test : samples).size(),
          "the units are those of other rows");
  const int64_t valued = std::clamp<int64_t>(10'000 / std::ssize(category), 200, 1000);
  Forecaster forecaster(samples, category, fit);
  int folds = 0;
  if (test) {
    Require(test->given.size() == samples.given.size(), "the test rows have other givens");
    std::vector<int64_t> rows(test->size());
    std::ranges::iota(rows, 0);
    forecaster.Forecast(samples, *test, rows, units, valued);
  } else {
    folds = CrossValidate(samples, units, valued, progress, forecaster);
  }
  Diagnostics result = Tally(forecaster, category);
  result.folds = folds;
  result.split = units.split;
  result.units = units.count;
  Judge(result, /*amount=*/samples.target.front() >= 0);
  return result;
}

}  // namespace condop::estimator
