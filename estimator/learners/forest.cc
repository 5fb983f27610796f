#include "estimator/learners/forest.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "estimator/learners/pool.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;

constexpr std::size_t kMostRows = 40'000;  // Of one tree.
constexpr Index kMostCandidates = 24;
constexpr Index kMostJudged = 512;
// Few, so that many trees answer for each held-out row.
constexpr int kFolds = 4;

// Grows a tree depth first. Each node's rows stay together.
class Grower {
 public:
  Grower(const Matrix& features, const TrainingSet& set, const std::vector<Index>& rows,
         Random& random)
      : features_(features), random_(random), candidates_(features.cols()), values_(kMostJudged) {
    for (const Index row : rows)
      rows_.push_back(
          {features.data() + row * features.cols(), set.weights[row], set.target.value[row]});
    std::ranges::iota(candidates_, 0);
  }

  Tree Grow() {
    Tree tree{{-1}, {0}, {0}};
    struct Node {
      std::size_t index;
      std::span<Row> rows;
    };
    std::int32_t leaves = 0;
    for (std::vector<Node> open = {{0, rows_}}; !open.empty();) {
      const auto [index, rows] = open.back();
      open.pop_back();
      const Split split = rows.size() < 2 ? Split{} : Choose(rows);
      tree.feature[index] = split.feature;
      if (split.feature < 0) {
        tree.next[index] = leaves++;
        continue;
      }
      std::size_t left = 0;
      for (Row& row : rows) {
        const bool below = row.features[split.feature] <= split.threshold;
        std::swap(row, rows[left]);
        left += below ? 1 : 0;
      }
      const std::size_t child = tree.next.size();
      tree.threshold[index] = split.threshold;
      tree.next[index] = static_cast<std::int32_t>(child);
      tree.feature.resize(child + 2);
      tree.threshold.resize(child + 2);
      tree.next.resize(child + 2);
      open.insert(open.end(), {{child + 1, rows.subspan(left)}, {child, rows.first(left)}});
    }
    tree.starts.resize(leaves + 1);
    return tree;
  }

 private:
  struct Row {
    const float* features;
    float weight;
    float target;
  };
  struct Split {
    std::int32_t feature = -1;
    float threshold = 0;
    float gain = -1;
  };

  // The best, in squared error, of one random cut in each of some features. A large node is judged
  // by a part of its rows.
  Split Choose(std::span<const Row> rows) {
    const Index count = std::min<Index>(std::ssize(rows), kMostJudged);
    const std::size_t stride = rows.size() / count;
    auto weights = weights_.head(count);
    auto moments = moments_.head(count);
    auto values = values_.head(count);
    for (Index i = 0; i < count; ++i) {
      weights[i] = rows[i * stride].weight;
      moments[i] = weights[i] * rows[i * stride].target;
    }
    if (std::ranges::all_of(rows, [&](const Row& row) { return row.target == rows[0].target; }))
      return {};
    const float weight = weights.sum();
    moments -= weights * (moments.sum() / weight);
    Split best;
    const Index size = features_.cols();
    Index wanted = kMostCandidates;
    for (Index k = 0; k < std::min(size, 2 * kMostCandidates) && wanted > 0; ++k) {
      std::swap(
          candidates_[k],
          candidates_[k + static_cast<Index>(random_.Uniform() * static_cast<double>(size - k))]);
      const std::int32_t feature = candidates_[k];
      for (Index i = 0; i < count; ++i) values[i] = rows[i * stride].features[feature];
      const float lowest = values.minCoeff();
      const float highest = values.maxCoeff();
      if (lowest == highest) continue;
      --wanted;
      const float threshold = lowest + (highest - lowest) * static_cast<float>(random_.Uniform());
      values = (values <= threshold).cast<float>();
      if (threshold >= highest) continue;
      const float own = (values * weights).sum();
      const float moment = (values * moments).sum();
      const float gain = moment * moment / std::max(own * (weight - own), 1e-20F);
      if (gain > best.gain) best = {feature, threshold, gain};
    }
    return best;
  }

  const Matrix& features_;
  Random& random_;
  std::vector<Row> rows_;
  std::vector<std::int32_t> candidates_;
  ArrayXf values_;
  ArrayXf weights_ = ArrayXf(kMostJudged);
  ArrayXf moments_ = ArrayXf(kMostJudged);
};

// Puts the rows in their leaves, and returns each one's entry.
std::vector<std::int32_t> Fill(Tree& tree, const Matrix& features, const TrainingSet& set,
                               const std::vector<Index>& rows,
                               const std::vector<std::uint16_t>& cells) {
  std::vector<std::int32_t> entries = tree.Leaves(features, rows);
  for (const std::int32_t leaf : entries) ++tree.starts[leaf + 1];
  std::partial_sum(tree.starts.begin(), tree.starts.end(), tree.starts.begin());
  std::vector<std::int32_t> free = tree.starts;
  tree.cells.resize(rows.size());
  tree.weights.resize(set.weighted ? rows.size() : 0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    entries[i] = free[entries[i]]++;
    tree.cells[entries[i]] = cells[rows[i]];
    if (set.weighted) tree.weights[entries[i]] = std::max(set.weights[rows[i]], 1e-20F);
  }
  return entries;
}

// Adds the leaf's shares, without the entry `skipped`.
void AddLeaf(const Tree& tree, std::int32_t leaf, std::int32_t skipped, float* histogram) {
  const std::int32_t begin = tree.starts[leaf];
  const std::int32_t end = tree.starts[leaf + 1];
  const auto weight = [&](std::int32_t e) {
    return e == skipped ? 0 : tree.weights.empty() ? 1 : tree.weights[e];
  };
  float total = 1e-30F;
  if (tree.weights.empty()) {
    total += static_cast<float>(end - begin - (skipped >= begin && skipped < end ? 1 : 0));
  } else {
    for (std::int32_t e = begin; e < end; ++e) total += weight(e);
  }
  for (std::int32_t e = begin; e < end; ++e) histogram[tree.cells[e]] += weight(e) / total;
}

}  // namespace

std::vector<std::int32_t> Tree::Leaves(const Matrix& features, std::span<const Index> rows) const {
  constexpr std::size_t kAbreast = 8;
  const std::int32_t* const tested = feature.data();
  const float* const thresholds = threshold.data();
  const std::int32_t* const children = next.data();
  std::vector<std::int32_t> leaves(rows.size());
  for (std::size_t first = 0; first < rows.size(); first += kAbreast) {
    std::array<const float*, kAbreast> own;
    for (std::size_t i = 0; i < kAbreast; ++i)
      own[i] = features.row(rows[std::min(first + i, rows.size() - 1)]).data();
    std::array<std::int32_t, kAbreast> nodes{};
    // Without a branch for each row, which would be mispredicted at every other step.
    for (std::int32_t all_leaves = 0; all_leaves == 0;) {
      all_leaves = -1;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kAbreast; ++i) {
        const std::int32_t node = nodes[i];
        const std::int32_t leaf = tested[node] >> 31;  // All ones, or else 0.
        const std::int32_t child =
            children[node] + static_cast<int>(own[i][tested[node] & ~leaf] > thresholds[node]);
        nodes[i] = (node & leaf) | (child & ~leaf);
        all_leaves &= leaf;
      }
    }
    for (std::size_t i = 0; i < std::min(kAbreast, rows.size() - first); ++i)
      leaves[first + i] = children[nodes[i]];
  }
  return leaves;
}

Matrix Forest::Histograms(const Matrix& features, Index cells) const {
  Matrix histograms = Matrix::Zero(features.rows(), cells);
  std::vector<Index> rows(features.rows());
  std::ranges::iota(rows, 0);
  for (const Tree& tree : trees) {
    const std::vector<std::int32_t> leaves = tree.Leaves(features, rows);
    for (const Index i : rows) AddLeaf(tree, leaves[i], -1, &histograms(i, 0));
  }
  histograms /= static_cast<float>(trees.size());
  return histograms;
}

void Forest::Check(Index features, Index cells) const {
  bool valid = trees.empty() || kernel_weights.size() == KernelSmoother::kKernels;
  for (const Tree& tree : trees) {
    const Index nodes = std::ssize(tree.next);
    valid = valid && nodes > 0 && std::ssize(tree.feature) == nodes &&
            std::ssize(tree.threshold) == nodes && !tree.starts.empty() && tree.starts[0] == 0 &&
            std::ranges::is_sorted(tree.starts) && tree.starts.back() == std::ssize(tree.cells) &&
            (tree.weights.empty() || tree.weights.size() == tree.cells.size()) &&
            std::ranges::all_of(tree.cells, [&](std::uint16_t cell) { return cell < cells; });
    for (Index node = 0; valid && node < nodes; ++node) {
      const Index next = tree.next[node];
      valid = tree.feature[node] < 0
                  ? next >= 0 && next + 1 < std::ssize(tree.starts)
                  : tree.feature[node] < features && next > node && next + 1 < nodes;
    }
  }
  Require(valid, "a tree is malformed");
}

// Laplace kernels need one pass in each direction, and two of them make a smooth one.
KernelSmoother::KernelSmoother(const TargetGrid& grid) : decays_(kKernels, grid.size()) {
  const Eigen::Array<float, kKernels, 1> bandwidths(0.004F, 0.02F, 0.06F, 0.18F);
  const ArrayXf centres = grid.Centres();
  for (Index c = 0; c < grid.size(); ++c)
    decays_.col(c) = (-(centres[std::min(c + 1, grid.size() - 1)] - centres[c]) / bandwidths)
                         .max(-30)
                         .min(0)
                         .exp();
  widths_ = grid.Widths().transpose().replicate(kKernels, 1);
  scales_ = Sums(widths_).inverse();
}

KernelSmoother::Columns KernelSmoother::Sums(const Columns& values) const {
  constexpr float kFloor = 1e-20F;  // Keeps the running sums clear of denormal numbers.
  Columns sums = values;
  Eigen::Array<float, kKernels, 1> rising = Eigen::Array<float, kKernels, 1>::Zero();
  Eigen::Array<float, kKernels, 1> falling = rising;
  for (Index c = 1, back = values.cols() - 2; c < values.cols(); ++c, --back) {
    sums.col(c) += rising = (rising + (values.col(c - 1) + kFloor)) * decays_.col(c - 1);
    sums.col(back) += falling = (falling + (values.col(back + 1) + kFloor)) * decays_.col(back);
  }
  return sums;
}

KernelSmoother::Columns KernelSmoother::Each(const ArrayXf& histogram) const {
  Columns masses(kKernels, histogram.size());
  for (Index c = 0; c < masses.cols(); ++c) masses.col(c) = histogram[c] * scales_.col(c);
  masses = Sums(masses);
  masses *= widths_ * scales_;
  masses = Sums(masses);
  masses *= widths_;
  return masses;
}

ArrayXf KernelSmoother::Mixed(const ArrayXf& histogram, const std::vector<float>& weights) const {
  const Columns each = Each(histogram);
  const Eigen::Array<float, kKernels, 1> shares(weights.data());
  return ArrayXf::NullaryExpr(each.cols(), [&](Index c) { return (each.col(c) * shares).sum(); });
}

ForestFit FitForest(const Matrix& features, TrainingSet set, const TargetGrid& grid,
                    const std::vector<std::uint16_t>& cells, int trees, Index pooled) {
  set.folds = kFolds;
  ForestFit fit{{std::vector<Tree>(trees)}, Matrix(pooled, grid.size()), ArrayXf(set.scored)};
  // The entries of the rows that each tree was grown without, or -1 where it does not hold them.
  std::vector<std::vector<std::int32_t>> held_entries(trees);
  std::vector<std::vector<std::int32_t>> held_leaves(trees);
  ParallelFor(trees, [&](Index t) {
    Random random{11, static_cast<std::uint64_t>(t)};
    const int fold = static_cast<int>(t % set.folds);
    std::vector<Index> rows = set.Kept(fold);
    const bool whole = rows.size() <= kMostRows;
    for (std::size_t i = 0; !whole && i < kMostRows; ++i)
      std::swap(rows[i],
                rows[random.Integer(static_cast<int>(i), static_cast<int>(rows.size()) - 1)]);
    rows.resize(std::min(rows.size(), kMostRows));
    Tree& tree = fit.forest.trees[t] = Grower(features, set, rows, random).Grow();
    const std::vector<Index> held = set.HeldOut(fold);
    if (whole) rows.insert(rows.end(), held.begin(), held.end());
    const std::vector<std::int32_t> entries = Fill(tree, features, set, rows, cells);
    held_entries[t] = whole ? std::vector(entries.end() - std::ssize(held), entries.end())
                            : std::vector(held.size(), -1);
    held_leaves[t] = tree.Leaves(features, held);
  });

  const KernelSmoother smoother(grid);
  const ArrayXf centres = grid.Centres().max(-8).min(8);
  Eigen::ArrayXXd likelihoods(pooled, KernelSmoother::kKernels);
  ParallelRanges(set.scored, 64, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const Index row = set.order[i];
      ArrayXf histogram = ArrayXf::Zero(grid.size());
      const Index place = i / set.folds;
      for (Index t = i % set.folds; t < trees; t += set.folds)
        AddLeaf(fit.forest.trees[t], held_leaves[t][place], held_entries[t][place],
                histogram.data());
      histogram /= std::max(histogram.sum(), 1e-30F);
      fit.means[i] = (histogram * centres).sum();
      if (i >= pooled) continue;
      fit.histograms.row(i) = histogram.matrix().transpose();
      likelihoods.row(i) = smoother.Each(histogram).col(cells[row]).cast<double>().transpose();
    }
  });
  fit.forest.kernel_weights =
      MixingWeights(likelihoods, set.weights(std::span(set.order).first(pooled)));
  return fit;
}

}  // namespace condop::estimator
