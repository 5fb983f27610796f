#include "estimator/sampling/local_weights.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"

namespace condop::estimator {
namespace {

using std::int64_t;

constexpr int kMostGivens = 3;
constexpr int64_t kFewestInLevel = 20;

// Levels, or bins of ranks. Cell 0 pools the rare levels, and cell 1 holds the missing values.
class Cells {
 public:
  Cells(const std::vector<double>& column, bool category) : category_(category) {
    const int64_t stride = std::ssize(column) / 200'000 + 1;
    std::vector<double> sorted;
    for (std::size_t i = 0; i < column.size(); i += stride) {
      if (!std::isnan(column[i])) sorted.push_back(column[i]);
    }
    std::ranges::sort(sorted);
    // A cell's factor is biased by one over its rows, which must stay below the fit's own error.
    const auto bin = static_cast<int64_t>(std::max(50.0, 4 * std::sqrt(column.size())));
    const int64_t fewest = std::max<int64_t>(1, (category ? kFewestInLevel : bin) / stride);
    int64_t filled = fewest;
    for (auto first = sorted.begin(); first != sorted.end();) {
      const auto end = std::upper_bound(first, sorted.end(), *first);
      const bool common = end - first >= fewest;
      if (common || (!category && filled >= fewest && sorted.end() - first >= fewest)) {
        starts_.push_back(*first);
        filled = 0;
      }
      filled += end - first;
      first = end;
    }
  }

  [[nodiscard]] std::size_t size() const { return starts_.size() + 2; }
  [[nodiscard]] std::size_t Of(double value) const {
    if (std::isnan(value)) return 1;
    const std::size_t passed = std::ranges::upper_bound(starts_, value) - starts_.begin();
    if (category_) return passed > 0 && starts_[passed - 1] == value ? passed + 1 : 0;
    return starts_.empty() ? 0 : std::max<std::size_t>(passed, 1) + 1;
  }

 private:
  bool category_;
  std::vector<double> starts_;
};

struct Sums {
  double rows = 0;
  double weights = 0;
  double squares = 0;
  double logs = 0;
};

struct Rescaling {
  std::vector<double> factors;  // For each cell.
  double effective_rows = 0;    // Afterwards; 0 if the weights do not depend on the cells.
};

// An analysis of variance of the log weights, whose tails are light, tells whether they depend.
Rescaling Rescale(const Cells& cells, const std::vector<double>& column,
                  const std::vector<double>& weights, const std::vector<double>& centred_logs) {
  std::vector<Sums> sums(cells.size());
  double total = 0;
  for (std::size_t i = 0; i < column.size(); ++i) {
    Sums& cell = sums[cells.Of(column[i])];
    ++cell.rows;
    cell.weights += weights[i];
    cell.squares += weights[i] * weights[i];
    cell.logs += centred_logs[i];
    total += centred_logs[i] * centred_logs[i];
  }
  Rescaling result;
  double between = 0;
  double freedom = -1;
  for (const Sums& cell : sums) {
    result.factors.push_back(cell.rows > 0 ? cell.weights / cell.squares : 0);
    if (cell.rows == 0) continue;
    result.effective_rows += cell.weights * result.factors.back();
    between += cell.logs * cell.logs / cell.rows;
    ++freedom;
  }
  // The root of a chi-square has a standard deviation of about 0.7.
  const double chi_square = between / total * static_cast<double>(column.size());
  if (!(std::sqrt(chi_square) > std::sqrt(freedom) + 3)) result.effective_rows = 0;
  return result;
}

std::vector<double> CentredLogs(std::vector<double> weights) {
  double sum = 0;
  for (double& w : weights) sum += w = std::log(w);
  for (double& w : weights) w -= sum / static_cast<double>(weights.size());
  return weights;
}

}  // namespace

Samples LocallyWeighted(Samples samples, const std::vector<bool>& category) {
  if (samples.weight.empty()) return samples;
  std::vector<Cells> cells;
  for (std::size_t a = 0; a < category.size(); ++a)
    cells.emplace_back(samples.given[a], category[a]);
  std::vector<bool> done(cells.size());
  for (int round = 0; round < kMostGivens && !samples.weight.empty(); ++round) {
    const std::vector<double> logs = CentredLogs(samples.weight);
    std::vector<Rescaling> choices(cells.size());
    ParallelFor(std::ssize(cells), [&](int64_t a) {
      if (!done[a]) choices[a] = Rescale(cells[a], samples.given[a], samples.weight, logs);
    });
    const auto best = std::ranges::max_element(choices, {}, &Rescaling::effective_rows);
    if (best->effective_rows == 0) break;
    const std::size_t a = best - choices.begin();
    done[a] = true;
    for (int64_t i = 0; i < samples.size(); ++i)
      samples.weight[i] *= best->factors[cells[a].Of(samples.given[a][i])];
    const auto [least, most] = std::ranges::minmax(samples.weight);
    // Rounding must not leave weights that are equal but for their last digits.
    if (most - least < 1e-9 * most) samples.weight.clear();
    samples = Canonical(std::move(samples));
  }
  return samples;
}

}  // namespace condop::estimator
