// The operator's tasks for a table. With k the label of partition.h's segments,
//
//   p(x | y) = sum_k P(k | y) p_k(x | y),
//
// and each factor comes from the operator. Inference does every task that is listed here, and
// pretraining draws from the same list.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "estimator/columns/categories.h"
#include "estimator/operator/location_spline.h"
#include "estimator/operator/log_density_spline.h"
#include "estimator/options.h"

namespace condop::estimator {

// Test-time augmentation. A small table's answer depends a little on where the cells of the given
// happen to fall, and on how skewed it looks. So two views are averaged, each with the given bent:
//
//   y -> z + amount sqrt(z^2 + 1),   z = (y - centre) / scale.
struct Bend {
  double centre = 0;
  double scale = 1;
  double amount = 0;  // 0 leaves the given as it is.

  [[nodiscard]] GridPoint operator()(GridPoint given) const;
  void Validate() const;
};

struct TaskId {
  enum class Kind : std::uint8_t {
    kLabels,    // P(k | y).
    kDensity,   // A continuous part's density.
    kResidual,  // That of x - m(y), where the part is too narrow for the operator's grid.
  };

  Kind kind;
  int part = 0;
  Bend bend;
};

struct Task {
  Histograms histograms;
  std::optional<LocationSpline> location;  // m(y), for residuals.
  double share = 1;                        // Of the residuals' answer in their part's.
};

class TaskList {
 public:
  // `samples` is canonical, finite and within the bounds. options.model is not used.
  TaskList(Samples samples, const Options& options, const FeatureSpec& spec);

  // The labels, if there are several, and then the tasks of each part.
  [[nodiscard]] const std::vector<TaskId>& ids() const { return ids_; }
  // Empty for residuals that are not narrow enough to help. Tasks of one part share work.
  [[nodiscard]] std::optional<Task> Make(const TaskId& id);

  [[nodiscard]] const Partition& partition() const { return partition_; }
  // For each given that is a category.
  [[nodiscard]] const std::vector<std::optional<Categories>>& categories() const {
    return categories_;
  }
  // With the categories encoded.
  [[nodiscard]] const Samples& samples() const { return samples_; }
  [[nodiscard]] const Samples& SamplesOf(int part) const;
  // Of a part as it is, without a bend.
  [[nodiscard]] const Histograms& HistogramsOf(int part);

 private:
  [[nodiscard]] std::vector<Bend> Bends(const Samples& samples) const;
  [[nodiscard]] std::optional<Task> MakeResidual(int part);

  Samples samples_;
  FeatureSpec spec_;
  std::vector<std::optional<Categories>> categories_;
  std::vector<int> levels_;
  int finest_ = 1;
  Partition partition_;
  std::vector<Samples> part_samples_;  // Empty if there is one segment.
  std::vector<std::optional<Histograms>> part_histograms_;
  std::vector<TaskId> ids_;
};

}  // namespace condop::estimator
