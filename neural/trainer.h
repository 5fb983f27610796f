// The one trainer, for any model and loss.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "io/json.h"
#include "neural/parameters.h"
#include "neural/train_options.h"

namespace condop::neural {

// Under MPI each rank gives the losses of its own cases, and the trainer takes their means.
struct Objective {
  // The scalar loss of a step's batch. To resume exactly it must draw that batch from the seed
  // and the step alone. LibTorch's own generator is seeded in that way before each call.
  std::function<at::Tensor(std::int64_t step)> training_loss;
  // Called without gradients.
  std::function<double()> validation_loss;
  // Whatever else defines the run. A checkpoint resumes only if this and the options match.
  io::Json settings;
};

struct TrainSummary {
  std::int64_t resumed_from = 0;
  double initial_validation_loss = 0;
  std::int64_t best_step = 0;
  double best_validation_loss = 0;
  double seconds = 0;  // Over all the runs that led here.
};

// Trains, and leaves the parameters at their best validated values. Keeps settings.json,
// metrics.jsonl and checkpoint.safetensors in `folder`. If a checkpoint is there, continues from
// it, with the same bits as an unbroken run on the same machine and number of threads.
//
// Only rank 0 touches the folder.
//
// Throws std::runtime_error if the loss or gradient stops being finite; the checkpoint stays.
TrainSummary Train(const Parameters& parameters, const Objective& objective,
                   const TrainOptions& options, const std::filesystem::path& folder);

// The Objective::settings of the run in `folder`, or an empty object. Every rank must call it.
[[nodiscard]] io::Json StoredObjective(const std::filesystem::path& folder);

}  // namespace condop::neural
