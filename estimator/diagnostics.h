// How well the conditional foretells rows that it has not seen. With F its CDF at a row's givens:
//
//   log score   -log P(the row's bin), on at most 32 bins of about equal counts;
//   CRPS        integral (F(t) - 1[x <= t])^2 dt, with the target rounded to at most 128 such bins;
//   PIT         F(x) - U P(X = x), for uniform U. It is uniform if the forecast is right.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "estimator/conditional_density.h"

namespace condop::estimator {

struct Scores {
  double log_score = 0;  // In nats. For both, lower is better.
  double crps = 0;
};

inline constexpr std::array kCoverageLevels = {0.5, 0.9};

// The shares of rows whose PIT lies in the central intervals of those levels.
struct Coverage {
  operators::Interval given;  // The rows' least and greatest value of that given.
  std::int64_t rows = 0;
  std::array<double, kCoverageLevels.size()> shares = {};
};

struct Estimate {
  double mean = 0;
  double error = 0;  // Standard.
};

struct Diagnostics {
  int folds = 0;  // 0 with test rows, and 1 for a single split.
  Scores ours;
  Scores plug_in;
  Scores unconditional;
  Coverage coverage;
  // For each given: by fifths of its values, or by level. Rows that lack it are left out.
  std::vector<std::vector<Coverage>> by_given;
  // For each given, the rise of the log score when it is not known. With several, that is on up to
  // 1,000 rows. Empty if the method cannot say.
  std::vector<Estimate> worth;
  std::array<double, 10> pit = {};  // Shares of the rows.

  [[nodiscard]] std::array<std::pair<const char*, Scores>, 3> Named() const {
    return {{{"condop", ours}, {"plug_in", plug_in}, {"unconditional", unconditional}}};
  }
};

// On `test`, or else by five-fold cross-validation. Over 50,000 rows, 10,000 are held out once.
// Means are weighted. The result does not depend on the rows' order.
// The samples are canonical, and `category` tells which givens are categories.
[[nodiscard]] Diagnostics Diagnose(const Samples& samples, const std::vector<bool>& category,
                                   const Fitter& fit, const std::optional<Samples>& test = {},
                                   const ProgressReport& progress = {});
// Likewise for the method of ConditionalDensity, and any samples.
[[nodiscard]] Diagnostics Diagnose(Samples samples, const Options& options,
                                   std::optional<Samples> test = {});

}  // namespace condop::estimator
