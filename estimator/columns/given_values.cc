#include "estimator/columns/given_values.h"

#include <algorithm>
#include <cmath>

#include "densities/sample_statistics.h"

namespace condop::estimator {
namespace {

// Independent draws leave a gap of 20 median gaps about once in 10,000.
constexpr double kWide = 20;
constexpr std::ptrdiff_t kNeighbours = 12;

std::vector<operators::Interval> FindGaps(const std::vector<double>& sorted) {
  std::vector<double> values;
  std::ranges::unique_copy(sorted, std::back_inserter(values));
  const std::ptrdiff_t count = std::ssize(values) - 1;
  // Chance gaps in a large table are wide beside their neighbours, yet tiny beside the data.
  const double least = (values[count - count / 4] - values[count / 4]) / 100;
  std::vector<operators::Interval> gaps;
  std::vector<double> around;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const double width = values[i + 1] - values[i];
    if (width < least &&
        width <
            (values[std::min(count, i + 500)] - values[std::max<std::ptrdiff_t>(0, i - 500)]) / 2) {
      continue;
    }
    around.clear();
    for (std::ptrdiff_t k = std::max<std::ptrdiff_t>(0, i - kNeighbours);
         k < std::min(count, i + kNeighbours + 1); ++k) {
      if (k != i) around.push_back(values[k + 1] - values[k]);
    }
    std::ranges::sort(around);
    const double usual = around.empty() ? 0 : around[around.size() / 2];
    if (width > kWide * usual) gaps.push_back({values[i] + 2 * usual, values[i + 1] - 2 * usual});
  }
  return gaps;
}

}  // namespace

GivenValues::GivenValues(std::vector<double> sorted)
    : sorted_(std::move(sorted)),
      gaps_(FindGaps(sorted_)),
      radius_(densities::RobustSilvermanBandwidth(sorted_)) {}

bool GivenValues::Extrapolates(double value) const {
  const auto gap = std::ranges::upper_bound(gaps_, value, {}, &operators::Interval::upper);
  return value < sorted_.front() || value > sorted_.back() ||
         (gap != gaps_.end() && value > gap->lower);
}

std::int64_t GivenValues::RowsWithin(double value, double radius) const {
  return std::ranges::upper_bound(sorted_, value + radius) -
         std::ranges::lower_bound(sorted_, value - radius);
}

double GivenValues::Quantile(double level) const {
  return densities::SortedQuantile(sorted_, level);
}

GivenPairs::GivenPairs(const Samples& samples, const std::vector<GivenValues>& values) {
  if (values.size() == 1) return;
  const int cells = static_cast<int>(std::clamp(std::sqrt(samples.size() / 5), 2.0, 64.0));
  for (int a = 0; a < kMaxGivens; ++a) {
    for (int k = 1; k < cells; ++k)
      edges_[a].push_back(values[a].Quantile(static_cast<double>(k) / cells));
  }
  filled_.resize((cells + 2L) * (cells + 2L));
  for (std::int64_t i = 0; i < samples.size(); ++i) filled_[Cell(samples.Given(i))] = true;
}

std::size_t GivenPairs::Cell(const Point& given) const {
  const auto along = [&](int a) {
    const auto [first, end] = std::ranges::equal_range(edges_[a], given[a]);
    return 1 + first - edges_[a].begin() + (end - first) / 2;
  };
  return along(0) * (edges_[0].size() + 3) + along(1);
}

bool GivenPairs::Near(const Point& given) const {
  if (filled_.empty()) return true;
  const std::size_t line = edges_[0].size() + 3;
  const std::size_t cell = Cell(given);
  return std::ranges::any_of(std::array{cell - line, cell, cell + line}, [&](std::size_t c) {
    return filled_[c - 1] || filled_[c] || filled_[c + 1];
  });
}

}  // namespace condop::estimator
