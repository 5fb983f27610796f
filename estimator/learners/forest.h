// A quantile regression forest (Meinshausen, 2006) of extremely randomised trees (Geurts et al.,
// 2006). Its answer is the targets of the rows that share a leaf with the query, smoothed by a
// mixture of kernels whose weights maximise the out-of-fold likelihood.
//
// Each tree is grown without one fold, and then holds the targets of all its rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "estimator/learners/matrix.h"
#include "estimator/learners/training_set.h"

namespace condop::estimator {

struct Tree {
  // For each node. A leaf has the feature -1. `next` is a split's left child, with the right one
  // after it, and a leaf's index.
  std::vector<std::int32_t> feature;
  std::vector<float> threshold;
  std::vector<std::int32_t> next;
  std::vector<std::int32_t> starts;  // Of each leaf's entries below, and then their end.
  std::vector<std::uint16_t> cells;  // Of the target's grid.
  std::vector<float> weights;        // Empty if all are equal.

  // Of these rows, which descend side by side, so that none waits for another's memory.
  [[nodiscard]] std::vector<std::int32_t> Leaves(const Matrix& features,
                                                 std::span<const Eigen::Index> rows) const;
};

struct Forest {
  std::vector<Tree> trees;
  std::vector<float> kernel_weights;

  // For each row, its leaf-mates' shares of the grid's cells.
  [[nodiscard]] Matrix Histograms(const Matrix& features, Eigen::Index cells) const;
  void Check(Eigen::Index features, Eigen::Index cells) const;
};

// Smooths histograms along z, with kernels of several widths.
class KernelSmoother {
 public:
  static constexpr int kKernels = 4;
  using Columns = Eigen::Array<float, kKernels, Eigen::Dynamic>;

  explicit KernelSmoother(const TargetGrid& grid);

  // A row for each kernel.
  [[nodiscard]] Columns Each(const Eigen::ArrayXf& histogram) const;
  [[nodiscard]] Eigen::ArrayXf Mixed(const Eigen::ArrayXf& histogram,
                                     const std::vector<float>& weights) const;

 private:
  [[nodiscard]] Columns Sums(const Columns& values) const;

  Columns decays_;  // From each cell to the next.
  Columns widths_;
  Columns scales_;  // They keep each cell's mass.
};

struct ForestFit {
  Forest forest;
  Matrix histograms;     // Out of fold, for the first `pooled` scored rows.
  Eigen::ArrayXf means;  // Likewise, of z, for all the scored rows.
};

// `cells` has each row's cell of `grid`.
[[nodiscard]] ForestFit FitForest(const Matrix& features, TrainingSet set, const TargetGrid& grid,
                                  const std::vector<std::uint16_t>& cells, int trees,
                                  Eigen::Index pooled);

}  // namespace condop::estimator
