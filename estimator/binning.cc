#include "estimator/binning.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "base/parallel.h"

namespace condop::estimator {
namespace {

// The shares of an interval that fall in consecutive cells.
struct Overlap {
  std::int64_t first = 0;
  std::vector<double> shares;

  void Set(const Cells& cells, double value, double resolution) {
    const double lower = value - resolution / 2;
    const double upper = value + resolution / 2;
    first = cells.Locate(lower);
    shares.clear();
    double covered = 0;
    for (std::int64_t i = first + 1; i < cells.size() && cells.edges()[i] < upper; ++i) {
      const double share = (cells.edges()[i] - lower) / (upper - lower);
      shares.push_back(share - covered);
      covered = share;
    }
    shares.push_back(1 - covered);
  }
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

BinnedSamples Bin(std::vector<Sample> samples, std::int64_t target_cells,
                  std::int64_t given_cells) {
  std::vector<double> givens(samples.size());
  std::ranges::transform(samples, givens.begin(), &Sample::given);
  ParallelFor(2, [&](std::int64_t axis) {
    if (axis == 0) {
      boost::sort::pdqsort_branchless(
          samples.begin(), samples.end(), [](const Sample& a, const Sample& b) {
            return a.target != b.target ? a.target < b.target : a.given < b.given;
          });
    } else {
      boost::sort::pdqsort_branchless(givens.begin(), givens.end());
    }
  });
  std::vector<double> targets(samples.size());
  std::ranges::transform(samples, targets.begin(), &Sample::target);

  BinnedSamples binned{FitWarp(targets), FitWarp(givens),
                       Eigen::ArrayXXd::Zero(target_cells, given_cells), std::move(targets),
                       std::move(givens)};
  const Cells rows(binned.target, target_cells);
  const Cells columns(binned.given, given_cells);
  Overlap x;
  Overlap y;
  for (auto run = samples.begin(); run != samples.end();) {
    const auto end = std::find_if(run, samples.end(), [&](const Sample& s) { return s != *run; });
    x.Set(rows, run->target, binned.target.resolution);
    y.Set(columns, run->given, binned.given.resolution);
    const auto copies = static_cast<double>(end - run);
    for (std::int64_t j = 0; j < std::ssize(y.shares); ++j) {
      for (std::int64_t i = 0; i < std::ssize(x.shares); ++i) {
        binned.counts(x.first + i, y.first + j) += copies * x.shares[i] * y.shares[j];
      }
    }
    run = end;
  }
  return binned;
}

}  // namespace condop::estimator
