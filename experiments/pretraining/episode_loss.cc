#include "experiments/pretraining/episode_loss.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/parallel.h"
#include "estimator/features/spline.h"
#include "neural/parameters.h"

namespace condop::experiments {
namespace {

using at::Tensor;
using std::int64_t;

// [cells, fine cells]: each B-spline at the fine cells' midpoints.
Tensor SplineMatrix(int cells, int refinement) {
  const int64_t fine = int64_t{cells} * refinement;
  io::FloatArray matrix{{cells, fine}, std::vector<float>(cells * fine)};
  for (int i = 0; i < fine; ++i) {
    const auto taps = estimator::Spline((i + 0.5) / static_cast<double>(fine), cells);
    for (int k = 0; k < 4; ++k) matrix.values[taps.index[k] * fine + i] += taps.weight[k];
  }
  return neural::ToTensor(matrix);
}

// Ripples of a few per cent cost the log score nothing, yet they split regions and spoil plots.
// Third differences ignore a Gaussian of any width, and the logarithm spares true edges.
Tensor Roughness(const Tensor& coefficients, const Tensor& mass) {
  const Tensor weights = (mass.slice(1, 1, -2) + mass.slice(1, 2, -1)) / 2;
  return (weights * (coefficients.diff(3, 1).abs() * 10).log1p()).flatten(1).sum(1);
}

// These copy by hand, as LibTorch would start a team of threads from each of ours.
std::span<float> Item(const Tensor& stack, int64_t i) {
  return {stack.data_ptr<float>() + i * stack.stride(0), static_cast<std::size_t>(stack.stride(0))};
}

void Copy(const io::FloatArray& array, std::span<float> to) {
  if (array.values.size() != to.size()) throw std::logic_error("an episode is not of its recipe");
  std::ranges::copy(array.values, to.begin());
}

void CopyPadded(const io::FloatArray& matrix, float padding, std::span<float> to) {
  const int64_t rows = matrix.shape[0];
  const int64_t columns = matrix.shape[1];
  std::ranges::fill(to, padding);
  for (int64_t i = 0; i < rows; ++i)
    std::copy_n(&matrix.values[i * columns], columns, &to[i * std::ssize(to) / rows]);
}

}  // namespace

EpisodeBatch EpisodeBatch::To(c10::Device device) const {
  EpisodeBatch sent = *this;
  for (Tensor* tensor : {&sent.input, &sent.held_out, &sent.rows, &sent.labelled,
                         &sent.label_shares, &sent.label_cells}) {
    if (tensor->defined()) *tensor = tensor->to(device, tensor->scalar_type(), true);
  }
  return sent;
}

EpisodeBatch StackEpisodes(const estimator::FeatureSpec& recipe, int64_t count,
                           const std::function<Episode(int64_t)>& draw, bool pinned) {
  const auto empty = [&](at::IntArrayRef shape, at::ScalarType type = at::kFloat) {
    return at::empty(shape, at::TensorOptions(type).pinned_memory(pinned));
  };
  std::vector<int64_t> shape = {count, recipe.target_cells};
  shape.insert(shape.end(), recipe.givens, recipe.given_cells);
  shape.push_back(std::ssize(estimator::Describe(recipe).channels));
  const int64_t targets = int64_t{recipe.target_cells} * kTargetRefinement;
  const int64_t side = int64_t{recipe.given_cells} * GivenRefinement(recipe);
  const int64_t givens = recipe.givens == 2 ? side * side : side;

  EpisodeBatch batch{empty(shape), empty({count, givens, targets}), empty({count})};
  std::vector<Episode> kept(count);
  ParallelFor(count, [&](int64_t i) {
    Episode episode = draw(i);
    Copy(episode.input, Item(batch.input, i));
    Item(batch.rows, i)[0] = static_cast<float>(episode.rows);
    if (episode.label_cells.values.empty()) {
      Copy(episode.held_out, Item(batch.held_out, i));
    } else {
      std::ranges::fill(Item(batch.held_out, i), 0);
      episode.input = {};
      kept[i] = std::move(episode);
    }
  });

  std::vector<int64_t> labelled;
  int64_t labels = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (kept[i].label_cells.values.empty()) continue;
    labelled.push_back(i);
    labels = std::max(labels, kept[i].label_cells.shape[1]);
  }
  if (labelled.empty()) return batch;
  batch.labelled = empty({std::ssize(labelled)}, at::kLong);
  batch.label_shares = empty({std::ssize(labelled), givens, labels});
  batch.label_cells = empty({std::ssize(labelled), targets, labels});
  std::ranges::copy(labelled, batch.labelled.data_ptr<int64_t>());
  for (int64_t k = 0; k < std::ssize(labelled); ++k) {
    // A padding label has no rows, and a finite logarithm.
    CopyPadded(kept[labelled[k]].held_out, 0, Item(batch.label_shares, k));
    CopyPadded(kept[labelled[k]].label_cells, 1, Item(batch.label_cells, k));
  }
  return batch;
}

EpisodeLoss::EpisodeLoss(const estimator::FeatureSpec& recipe, c10::Device device)
    : two_(recipe.givens == 2),
      target_(SplineMatrix(recipe.target_cells, kTargetRefinement).to(device)),
      given_(SplineMatrix(recipe.given_cells, GivenRefinement(recipe)).to(device)) {}

Tensor EpisodeLoss::operator()(const Tensor& coefficients, const EpisodeBatch& batch,
                               double smoothing) const {
  const Tensor logits =
      AlongGivens(coefficients, given_).flatten(2).mT().contiguous().matmul(target_);
  Tensor losses = -(logits.log_softmax(-1) * batch.held_out).sum({1, 2}) - std::log(logits.size(2));
  if (smoothing != 0) {
    Tensor mass = batch.held_out.matmul(target_.mT()).mT();
    if (two_) mass = mass.unflatten(2, {given_.size(1), given_.size(1)});
    losses = losses + smoothing * Roughness(coefficients, AlongGivens(mass, given_.mT()));
  }
  if (!batch.labelled.defined()) return losses;
  const Tensor ratios = logits.index_select(0, batch.labelled).softmax(-1).bmm(batch.label_cells) /
                        batch.label_cells.mean(1, /*keepdim=*/true);
  return losses.index_copy(0, batch.labelled,
                           -((ratios + 1e-9).log() * batch.label_shares).sum({1, 2}));
}

// Contiguous, so that each is one product and not thousands of small ones.
Tensor EpisodeLoss::AlongGivens(const Tensor& values, const Tensor& matrix) const {
  const Tensor last = values.contiguous().matmul(matrix);
  return two_ ? last.mT().contiguous().matmul(matrix).mT() : last;
}

}  // namespace condop::experiments
