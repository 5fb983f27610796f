#include "estimator/sampling/repeats.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <functional>

#include "base/interrupt.h"
#include "base/sort.h"
#include "estimator/sampling/row_keys.h"

namespace condop::estimator {
namespace {

using std::int32_t;
using std::int64_t;

// Fewer repeated rows than this could be the values of a discrete distribution.
constexpr int kFewestRepeated = 33;

// A run of equal rows.
struct Run {
  int32_t first;
  int32_t copies;
  int32_t value;        // The rank of its target among the distinct ones.
  int32_t stratum = 0;  // The runs of one stratum share their givens.
  float chance = 0;
};

bool RepeatsPrevious(const Samples& samples, int64_t i) {
  return i > 0 && samples.target[i] == samples.target[i - 1] &&
         std::ranges::all_of(samples.given, [i](const std::vector<double>& column) {
           return SameValue(column[i], column[i - 1]);
         });
}

bool EnoughTies(const Samples& samples) {
  int repeated = 0;
  for (int64_t i = 1; i < samples.size() && repeated < kFewestRepeated; ++i)
    repeated += RepeatsPrevious(samples, i) && !RepeatsPrevious(samples, i - 1) ? 1 : 0;
  return repeated == kFewestRepeated;
}

// Whether the gap below values[k] is as wide as one beside it.
bool OnLattice(const std::vector<double>& values, std::size_t k) {
  const auto matches = [&](std::size_t j) {
    return j > 0 && j < values.size() &&
           std::abs((values[j] - values[j - 1]) / (values[k] - values[k - 1]) - 1) < 0.01;
  };
  return matches(k - 1) || matches(k + 1);
}

struct Ties {
  explicit Ties(const Samples& samples);

  std::vector<Run> runs;
  std::vector<double> values;      // The distinct targets,
  std::vector<int32_t> per_value;  // and their runs.
  std::vector<int32_t> per_stratum;
};

Ties::Ties(const Samples& samples) {
  for (int32_t i = 0; i < samples.size(); ++i) {
    if (i % 65536 == 0) CheckInterrupt();
    if (RepeatsPrevious(samples, i)) {
      ++runs.back().copies;
      continue;
    }
    if (values.empty() || values.back() != samples.target[i]) {
      values.push_back(samples.target[i]);
      per_value.push_back(0);
    }
    ++per_value.back();
    runs.push_back({i, 1, static_cast<int32_t>(values.size()) - 1});
  }

  const std::vector<std::uint64_t> keys = GivenKeys(samples);
  boost::unordered_flat_map<std::uint64_t, Run*> latest;
  for (Run& run : runs) {
    if ((&run - runs.data()) % 65536 == 0) CheckInterrupt();
    Run* const previous = std::exchange(latest[keys[run.first]], &run);
    run.stratum = previous != nullptr ? previous->stratum : static_cast<int32_t>(latest.size()) - 1;
    if (previous == nullptr) per_stratum.push_back(0);
    ++per_stratum[run.stratum];
    if (previous != nullptr && previous->value + 1 == run.value &&
        (OnLattice(values, run.value) ||
         std::min(per_value[run.value], per_value[previous->value]) > 1))
      run.chance = previous->chance = 1;
  }
  const auto others = static_cast<float>(runs.size() - 1);
  for (Run& run : runs) {
    const auto sharing = static_cast<float>(per_value[run.value] - 1);
    run.chance = std::clamp(static_cast<float>(per_stratum[run.stratum] - 1) * sharing / others,
                            run.chance, 1.0F);
  }
}

// The commonest target is left out: where events are rare, its ties have no neighbours to show that
// they are ordinary.
bool BeyondChance(const Ties& ties) {
  const auto commonest = std::ranges::max_element(ties.per_value) - ties.per_value.begin();
  double repeated = 0;
  double expected = 0;
  for (const Run& run : ties.runs) {
    if (run.value == commonest) continue;
    repeated += run.copies > 1 ? 1 : 0;
    expected += run.chance;
  }
  return repeated >= 2 * expected + kFewestRepeated;
}

// Whether levels or steps of the givens fix the target. Their ties need no explanation.
bool IsLookupTable(const Samples& samples, const Ties& ties, const std::vector<bool>& category) {
  const auto strata = static_cast<double>(ties.per_stratum.size());
  if (strata < 0.9 * static_cast<double>(ties.runs.size())) return false;
  double cells = 1;
  for (std::size_t a = 0; a < category.size(); ++a) {
    std::vector<double> values;
    for (const Run& run : ties.runs) {
      if (!std::isnan(samples.given[a][run.first])) values.push_back(samples.given[a][run.first]);
    }
    ParallelSort(std::span(values));
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::size_t steps = 0;
    for (std::size_t k = 1; k < values.size(); ++k) steps += OnLattice(values, k) ? 1 : 0;
    const bool levels = category[a] || values.size() <= 2 || 4 * (steps + 1) >= 3 * values.size();
    const auto count = static_cast<double>(std::max<std::size_t>(1, values.size()));
    if (levels && count >= 0.9 * strata) return true;
    const bool whole = std::ranges::all_of(values, [](double v) { return v == std::round(v); });
    cells *= levels || whole ? count : INFINITY;
  }
  return cells <= 20 * strata;
}

// A run that would hold a tenth of the sum of squared weights is a point mass of the whole row.
void SpareJointMasses(std::vector<Run>& runs) {
  std::vector<Run*> merged;
  double squares = 0;
  for (Run& run : runs) {
    if (run.chance >= 0.5) continue;
    squares += std::pow(run.copies, 2);
    if (run.copies > 1) merged.push_back(&run);
  }
  std::ranges::stable_sort(merged, std::greater(), &Run::copies);
  for (Run* const run : merged) {
    if (10 * std::pow(run->copies, 2) <= squares) return;
    squares -= std::pow(run->copies, 2);
    run->chance = 1;
  }
}

Samples Merged(const Samples& samples, const std::vector<Run>& runs) {
  double copies = 0;
  double originals = 0;
  for (const Run& run : runs) {
    if (run.chance >= 0.5) continue;
    copies += run.copies;
    ++originals;
  }
  std::vector<double> weights(samples.size());
  for (const Run& run : runs) {
    // Ordinary ties were copied as often as the other rows.
    const int64_t kept =
        run.chance < 0.5
            ? 1
            : std::max(1L, std::lround(run.copies * (originals + 1e-9) / (copies + 1e-9)));
    double total = 0;
    for (int64_t i = run.first; i < run.first + run.copies; ++i) total += samples.Weight(i);
    std::fill_n(weights.begin() + run.first, kept, total / static_cast<double>(kept));
  }
  Samples merged = samples.Where([&](int64_t i) { return weights[i] > 0; });
  std::erase(weights, 0.0);
  merged.weight = std::move(weights);
  return Canonical(std::move(merged));
}

}  // namespace

Samples MergeRepeats(Samples samples, const std::vector<bool>& category) {
  if (!EnoughTies(samples)) return samples;
  Ties ties(samples);
  if (!BeyondChance(ties) || IsLookupTable(samples, ties, category)) return samples;
  SpareJointMasses(ties.runs);
  return Merged(samples, ties.runs);
}

}  // namespace condop::estimator
