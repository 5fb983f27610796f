// The operator's tasks for a table. With k the label of partition.h's segments,
//
//   p(x | y) = sum_k P(k | y) p_k(x | y),
//
// and each factor comes from the operator. The standardised residuals of the continuous rows make a
// second table, with tasks of its own. Inference does them all, and pretraining draws from them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "estimator/columns/categories.h"
#include "estimator/features/histograms.h"
#include "estimator/location/location_scale.h"
#include "estimator/options.h"

namespace condop::estimator {

class TaskList {
 public:
  // `samples` is canonical, finite and within the bounds. options.model is not used. Residuals
  // come with the step to which they count as rounded.
  TaskList(Samples samples, const Options& options, const FeatureSpec& spec,
           std::optional<double> residual_step = {});

  // For P(k | y). There is that task unless there is one segment. `finest` is as in histograms.h.
  [[nodiscard]] Histograms OfLabels(int finest = 4) const;
  // For a continuous part's density.
  [[nodiscard]] Histograms OfPart(int part, int finest = 4) const;

  [[nodiscard]] const Partition& partition() const { return partition_; }
  // For each given that is a category.
  [[nodiscard]] const std::vector<std::optional<Categories>>& categories() const {
    return categories_;
  }
  // With the categories encoded.
  [[nodiscard]] const Samples& samples() const { return samples_; }

 private:
  Samples samples_;
  FeatureSpec spec_;
  std::vector<std::optional<Categories>> categories_;
  std::vector<int> levels_;
  std::optional<double> residual_step_;
  Partition partition_;
};

struct ResidualTable {
  LocationScaleFit fit;
  TaskList tasks;  // Of the leave-one-out residuals. A category is constant in them.
};

// `rows` is canonical, and has no point mass. Empty if it has too little to fit.
[[nodiscard]] std::optional<ResidualTable> Standardise(const Samples& rows, const Options& options,
                                                       const FeatureSpec& spec);

}  // namespace condop::estimator
