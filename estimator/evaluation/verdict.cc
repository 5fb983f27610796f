#include "estimator/evaluation/verdict.h"

#include <algorithm>
#include <cmath>

namespace condop::estimator {
namespace {

constexpr double kFalseAlarms = 0.01;
constexpr std::int64_t kFewestRows = 20;

// With enough rows, any estimate differs from the truth beyond chance.
bool Matters(Statistic::Kind kind, const Comparison& c, bool amount) {
  if (kind == Statistic::Kind::kMean) {
    const double difference = std::abs(c.observed - c.expected);
    return difference > 0.1 * c.spread || (amount && difference > 0.05 * c.expected);
  }
  const double odds = c.observed * (1 - c.expected);
  const double expected_odds = c.expected * (1 - c.observed);
  return std::max(odds, expected_odds) > 1.25 * std::min(odds, expected_odds);
}

}  // namespace

bool ShareIsOff(const Comparison& share, int tests) {
  return share.p_value < kFalseAlarms / tests &&
         Matters(Statistic::Kind::kInside, share, /*amount=*/false);
}

void Judge(Diagnostics& result, bool amount) {
  const auto statistics = static_cast<double>(result.statistics.size());
  const auto test = [&](int axis, const Coverage& group, double level) {
    for (std::size_t k = 0; k < result.statistics.size(); ++k) {
      const Comparison& comparison = group.comparisons[k];
      if (comparison.p_value < level && Matters(result.statistics[k].kind, comparison, amount))
        result.faults.push_back({result.statistics[k], axis, group.given, comparison});
    }
  };
  const double level = kFalseAlarms / 2 / (statistics + 2);
  test(-1, result.coverage, level);
  const auto behind = [&](const Comparison& c) {
    return c.p_value < level && c.observed > c.expected + 0.02;
  };
  result.behind_plug_in = behind(result.against_plug_in);
  result.behind_unconditional = behind(result.against_unconditional);

  std::vector<std::pair<int, const Coverage*>> groups;
  for (int a = 0; a < std::ssize(result.by_given); ++a) {
    for (const auto* const along : {&result.by_given[a], &result.edges[a]}) {
      for (const Coverage& group : *along) {
        if (group.rows >= kFewestRows && group.rows < result.coverage.rows)
          groups.emplace_back(a, &group);
      }
    }
  }
  for (const auto& [axis, group] : groups)
    test(axis, *group, kFalseAlarms / 2 / statistics / static_cast<double>(groups.size()));
  std::ranges::stable_sort(result.faults, {}, [](const Fault& f) { return f.comparison.p_value; });
}

}  // namespace condop::estimator
