#include "neural/train_options.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"

namespace condop::neural {

void Validate(const TrainOptions& options) {
  Require(options.steps > 0, "steps must be positive");
  Require(options.validate_every > 0, "validate_every must be positive");
  Require(options.steps / options.validate_every <= 100'000,
          "there would be over 100,000 validations; raise validate_every");
  Require(options.learning_rate > 0, "learning_rate must be positive");
  Require(options.final_learning_rate >= 0 && options.final_learning_rate <= options.learning_rate,
          "final_learning_rate must be from 0 to learning_rate");
  Require(options.weight_decay >= 0, "weight_decay must not be negative");
  Require(options.max_gradient_norm >= 0, "max_gradient_norm must not be negative");
  Require(options.warmup_steps >= 0 && options.warmup_steps < options.steps,
          "warmup_steps must be at least 0 and fewer than steps");
  Require(options.patience >= 0, "patience must not be negative");
  Require(options.plateau_factor > 0 && options.plateau_factor < 1,
          "plateau_factor must lie between 0 and 1");
}

void Plateau::Observe(double validation_loss, const TrainOptions& options) {
  // The absolute value extends the rule to losses that can be negative.
  if (!best || validation_loss < *best - 1e-4 * std::abs(*best)) {
    best = validation_loss;
    waited = 0;
  } else if (++waited > options.patience) {
    scale *= options.plateau_factor;
    waited = 0;
  }
}

double LearningRate(const TrainOptions& options, std::int64_t step, const Plateau& plateau) {
  const auto warmup = static_cast<double>(options.warmup_steps);
  const auto done = static_cast<double>(step);
  if (done < warmup) return options.learning_rate * (done + 1) / warmup;
  if (options.schedule == Schedule::kPlateau) {
    return std::max(options.learning_rate * plateau.scale, options.final_learning_rate);
  }
  const double share = (done - warmup) / (static_cast<double>(options.steps) - warmup);
  return std::lerp(options.final_learning_rate, options.learning_rate,
                   (1 + std::cos(std::numbers::pi * share)) / 2);
}

}  // namespace condop::neural
