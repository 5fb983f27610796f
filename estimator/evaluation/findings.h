// What a check finds. docs/reference/checking.md has the formulas.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "estimator/sampling/units.h"
#include "operators/univariate.h"

namespace condop::estimator {

struct Scores {
  double log_score = 0;  // In nats. For both, lower is better.
  double crps = 0;
};

inline constexpr std::array kCoverageLevels = {0.5, 0.9};

// Something that each row shows, and each forecast expects.
struct Statistic {
  enum class Kind : std::uint8_t {
    kMean,
    kMass,    // Whether the target equals `value`.
    kInside,  // Whether the PIT lies in the central interval of probability `value`,
    kBelow,   // below `value`,
    kAbove,   // or above it.
  };

  Kind kind = Kind::kMean;
  double value = 0;
};

// Weighted means over some rows.
struct Comparison {
  double observed = 0;
  double expected = 0;
  double error = 0;    // The standard error of their difference. NaN within a single unit.
  double p_value = 1;  // Two-sided.
  double spread = 0;   // One row's standard deviation, by the forecasts.
};

// How the forecasts fare on some rows.
struct Coverage {
  operators::Interval given;  // The rows' least and greatest value of that given.
  std::int64_t rows = 0;
  // Of the rows whose PIT lies in the central intervals of those levels.
  std::array<double, kCoverageLevels.size()> shares = {};
  std::vector<Comparison> comparisons;  // One for each statistic.
};

struct Estimate {
  double mean = 0;
  double error = 0;  // Standard.
};

// A difference that is beyond chance, and large enough to matter.
struct Fault {
  Statistic statistic;
  int axis = -1;  // The given whose values pick the rows, if not all of them.
  operators::Interval given;
  Comparison comparison;
};

struct Diagnostics {
  int folds = 0;  // 0 with test rows, and 1 for a single split.
  HoldOut split = HoldOut::kRandom;
  std::int64_t units = 0;  // Blocks or groups, or 0.
  Scores ours;
  Scores plug_in;
  Scores unconditional;
  // Our log score is observed, and the other expected.
  Comparison against_plug_in;
  Comparison against_unconditional;
  std::vector<Statistic> statistics;
  Coverage coverage;
  // For each given: by fifths of its values, or by level. Rows that lack it are left out.
  std::vector<std::vector<Coverage>> by_given;
  // For each given: its lowest and its highest twentieth, where those are less than a fifth.
  std::vector<std::vector<Coverage>> edges;
  // For each given, the rise of the log score when it is not known. With several, that is on up to
  // 1,000 rows. Empty if the method cannot say.
  std::vector<Estimate> worth;
  std::array<double, 10> pit = {};  // Shares of the rows.

  // The verdict.
  std::vector<Fault> faults;  // The surest first.
  bool behind_plug_in = false;
  bool behind_unconditional = false;

  [[nodiscard]] bool Passed() const {
    return faults.empty() && !behind_plug_in && !behind_unconditional;
  }
  [[nodiscard]] std::array<std::pair<const char*, Scores>, 3> Named() const {
    return {{{"condop", ours}, {"plug_in", plug_in}, {"unconditional", unconditional}}};
  }
};

}  // namespace condop::estimator
