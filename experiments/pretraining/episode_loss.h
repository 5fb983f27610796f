// The pretraining loss of a whole batch of episodes, in a few tensor operations.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <functional>

#include "experiments/pretraining/episodes.h"

namespace condop::experiments {

struct EpisodeBatch {
  at::Tensor input;  // [episodes, target cells, given cells..., channels].
  // [episodes, fine given cells, fine target cells]. Zero where the target is a label.
  at::Tensor held_out;
  at::Tensor rows;  // [episodes].
  // The episodes whose target is a label, padded to the most labels. Undefined if there are none.
  at::Tensor labelled;      // Their indices.
  at::Tensor label_shares;  // [labelled, fine given cells, labels].
  at::Tensor label_cells;   // [labelled, fine target cells, labels].

  // Does not wait for the copy, if the batch is pinned.
  [[nodiscard]] EpisodeBatch To(c10::Device device) const;
};

// Calls draw(i) for each i below `count`, from several threads.
[[nodiscard]] EpisodeBatch StackEpisodes(const estimator::FeatureSpec& recipe, std::int64_t count,
                                         const std::function<Episode(std::int64_t)>& draw,
                                         bool pinned = false);

class EpisodeLoss {
 public:
  EpisodeLoss(const estimator::FeatureSpec& recipe, c10::Device device);

  // One for each episode: the cross-entropy of its held-out rows, plus `smoothing` times a
  // penalty on ripples. `coefficients` is [episodes, target cells, given cells...].
  [[nodiscard]] at::Tensor operator()(const at::Tensor& coefficients, const EpisodeBatch& batch,
                                      double smoothing) const;

 private:
  [[nodiscard]] at::Tensor AlongGivens(const at::Tensor& values, const at::Tensor& matrix) const;

  bool two_;
  at::Tensor target_;
  at::Tensor given_;
};

}  // namespace condop::experiments
