#include "estimator/features/binning.h"

#include <algorithm>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/parallel.h"

namespace condop::estimator {
namespace {

using std::int64_t;

// The shares of a value's interval that fall in consecutive cells.
class Overlap {
 public:
  Overlap(const Warp& warp, int64_t cells)
      : cells_(warp, cells),
        resolution_(warp.resolution),
        support_{warp.reference.nodes().front(), warp.reference.nodes().back()} {}

  void Set(double value) {
    if (value == value_) return;
    value_ = value;
    const double lower = std::max(value - resolution_ / 2, support_.lower);
    const double upper = std::min(value + resolution_ / 2, support_.upper);
    first = cells_.Locate(lower);
    shares.clear();
    double covered = 0;
    for (int64_t i = first + 1; i < cells_.size() && cells_.edges()[i] < upper; ++i) {
      const double share = (cells_.edges()[i] - lower) / (upper - lower);
      shares.push_back(share - covered);
      covered = share;
    }
    shares.push_back(1 - covered);
  }

  int64_t first = 0;
  std::vector<double> shares = {1};

 private:
  Cells cells_;
  double resolution_;
  operators::Interval support_;
  double value_ = NAN;
};

}  // namespace

Cells::Cells(const Warp& warp, std::int64_t count) : edges_(count + 1) {
  for (std::int64_t i = 0; i <= count; ++i) {
    // The outer edges stop short of the tails' ends, to give those cells a telling width.
    const double position =
        std::clamp(static_cast<double>(i), 0.1, static_cast<double>(count) - 0.1);
    edges_[i] = warp.reference.Quantile(position / static_cast<double>(count));
  }
}

std::int64_t Cells::Locate(double value) const {
  // A binary search with no branch on the data, whose outcome is unpredictable.
  std::int64_t cell = 0;
  for (std::int64_t length = size(); length > 1; length -= length / 2) {
    cell += edges_[cell + length / 2] <= value ? length / 2 : 0;
  }
  return cell;
}

BinnedSamples BinnedSamples::Pooled(int factor, double rows) const {
  const int64_t second = second_cells();
  const int64_t pooled_second = std::max<int64_t>(1, second / factor);
  Eigen::ArrayXXd pooled = Eigen::ArrayXXd::Zero(counts.rows() / factor,
                                                 counts.cols() / second / factor * pooled_second);
  for (int64_t j = 0; j < counts.cols(); ++j) {
    auto column = pooled.col(j / second / factor * pooled_second + j % second / factor);
    for (int64_t i = 0; i < counts.rows(); ++i) column[i / factor] += counts(i, j);
  }
  return {target, given, pooled * (rows / pooled.sum())};
}

BinnedSamples Bin(std::span<const double> target, const Samples& samples, Axes axes,
                  int64_t target_cells, int64_t given_cells) {
  RequireWithin("the number of givens on a grid", std::ssize(samples.given), 1, kMaxGridGivens);
  const bool two = axes.given.size() == 2;
  const int64_t second = two ? given_cells : 1;
  // A fixed number of shares, so that the sums do not depend on the number of cores.
  const int64_t shares = samples.size() < 100'000 ? 1 : 4;
  std::vector<Eigen::ArrayXXd> sums(shares,
                                    Eigen::ArrayXXd::Zero(target_cells, given_cells * second));
  ParallelFor(shares, [&](int64_t share) {
    Overlap x(axes.target, target_cells);
    Overlap y(axes.given[0], given_cells);
    Overlap z(axes.given.back(), second);
    const int64_t end = samples.size() * (share + 1) / shares;
    for (int64_t row = samples.size() * share / shares; row < end;) {
      const double value = target[row];
      const GridPoint given = GridPointAt(samples, row);
      if (row % 65536 == 0) CheckInterrupt();
      double weight = 0;
      for (; row < end && target[row] == value && GridPointAt(samples, row) == given; ++row)
        weight += samples.Weight(row);
      x.Set(value);
      y.Set(given[0]);
      if (two) z.Set(given[1]);
      for (int64_t j = 0; j < std::ssize(y.shares); ++j) {
        for (int64_t k = 0; k < std::ssize(z.shares); ++k) {
          double* const cells = &sums[share](x.first, (y.first + j) * second + z.first + k);
          const double part = weight * y.shares[j] * z.shares[k];
          for (std::size_t i = 0; i < x.shares.size(); ++i) cells[i] += part * x.shares[i];
        }
      }
    }
  });
  for (int64_t share = 1; share < shares; ++share) sums[0] += sums[share];
  return {std::move(axes.target), std::move(axes.given), std::move(sums[0])};
}

}  // namespace condop::estimator
