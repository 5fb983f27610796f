// The trainer's settings and its learning-rate schedules.
#pragma once

#include <cstdint>
#include <optional>

#include "io/json.h"

namespace condop::neural {

enum class Optimizer : std::uint8_t {
  kAdam,   // Weight decay is added to the gradient.
  kAdamW,  // Weight decay is decoupled from it.
  kMuon,   // Matrices follow their orthogonalised momentum; the rest follow AdamW.
};

enum class Schedule : std::uint8_t {
  kWarmupCosine,  // A linear rise, then half a cosine down to the final rate.
  kPlateau,       // The same rise, then a cut whenever validation stops improving.
};

NLOHMANN_JSON_SERIALIZE_ENUM(Optimizer, {{Optimizer::kAdam, "adam"},
                                         {Optimizer::kAdamW, "adamw"},
                                         {Optimizer::kMuon, "muon"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Schedule, {{Schedule::kWarmupCosine, "warmup_cosine"},
                                        {Schedule::kPlateau, "plateau"}})

struct TrainOptions {
  std::uint64_t seed = 0;
  std::int64_t steps = 1000;
  Optimizer optimizer = Optimizer::kAdamW;
  double learning_rate = 1e-3;
  double final_learning_rate = 0;
  double weight_decay = 0;
  double max_gradient_norm = 0;  // 0 leaves gradients unclipped.
  Schedule schedule = Schedule::kWarmupCosine;
  std::int64_t warmup_steps = 0;
  int patience = 5;  // Validations without improvement that a plateau may last.
  double plateau_factor = 0.5;
  std::int64_t validate_every = 100;  // Steps; each validation also writes a checkpoint.

  CONDOP_SETTINGS(TrainOptions, seed, steps, optimizer, learning_rate, final_learning_rate,
                  weight_decay, max_gradient_norm, schedule, warmup_steps, patience, plateau_factor,
                  validate_every)
};

void Validate(const TrainOptions& options);

// Follows PyTorch's ReduceLROnPlateau, with its relative threshold of 1e-4.
struct Plateau {
  std::optional<double> best;
  int waited = 0;
  double scale = 1;

  void Observe(double validation_loss, const TrainOptions& options);
};

// The rate for the update that follows `step` finished ones.
[[nodiscard]] double LearningRate(const TrainOptions& options, std::int64_t step,
                                  const Plateau& plateau);

}  // namespace condop::neural
