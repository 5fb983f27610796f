// Trains a model of any family on any source of cases, and applies it. Its callers see only plain
// arrays, which keeps LibTorch's headers out of their builds.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

#include "experiments/harness/batches.h"
#include "io/json.h"
#include "neural/compute.h"
#include "neural/kernels/model_file.h"
#include "neural/train_options.h"

namespace condop::neural {
struct Model;
}

namespace condop::experiments {

// Each is a mean over the cases of a batch.
enum class Loss : std::uint8_t {
  kRelativeL1,
  kLogRelativeL1,  // Its mean follows the typical case, and not the few hardest.
  kRelativeL2,
  kMeanSquare,
  kSup,    // The largest error, plus the root mean square to give every point a gradient.
  kLogL1,  // For logarithms of densities. To first order, the relative L1 of their exponentials.
  // For logits of a density, whose softmax runs along the target's second axis: its cross-entropy
  // plus its L1 error.
  kConditional,
  kMixture,  // neural::MixtureLoss, on the input's range.
};

NLOHMANN_JSON_SERIALIZE_ENUM(Loss, {{Loss::kRelativeL1, "relative_l1"},
                                    {Loss::kLogRelativeL1, "log_relative_l1"},
                                    {Loss::kRelativeL2, "relative_l2"},
                                    {Loss::kMeanSquare, "mean_square"},
                                    {Loss::kSup, "sup"},
                                    {Loss::kConditional, "conditional"},
                                    {Loss::kLogL1, "log_l1"},
                                    {Loss::kMixture, "mixture"}})

struct RunSettings {
  io::Json data;          // The experiment reads these.
  io::Json architecture;  // The data sets its channels.
  neural::TrainOptions train;
  Loss loss = Loss::kRelativeL1;
  int batch = 16;
  std::int64_t training_cases = 0;  // 0 draws new ones at every step.
  int validation_cases = 128;
  std::int64_t coarse_steps = 0;  // The first so many take the task's coarse cases.
  double decades = 0;             // For neural::SpreadOverDecades. 0 keeps the usual first weights.

  CONDOP_SETTINGS(RunSettings, data, architecture, train, loss, batch, training_cases,
                  validation_cases, coarse_steps, decades)
};

struct Task {
  Source training;
  Source validation;
  kernels::InputDescription input;
  Source coarse;  // Training cases on a coarser grid, which are cheaper. There may be none.
};

[[nodiscard]] inline kernels::InputDescription CloudInput(std::vector<std::string> channels,
                                                          io::Json domain) {
  return {kernels::InputKind::kSamples, {"token"}, {0}, std::move(channels), std::move(domain)};
}

// Cases drawn at random. Every run validates on the same ones.
[[nodiscard]] Task SeededTask(const RunSettings& settings, kernels::InputDescription input,
                              const std::function<Example(Random&)>& draw);

class Learned {
 public:
  // Refuses a damaged file, or weights that do not fit its architecture.
  explicit Learned(const std::filesystem::path& file, const neural::Compute& compute = {});
  Learned(const std::string& bytes, const std::string& name, const neural::Compute& compute);

  // One case, without a leading axis; its target is ignored. Safe to call from several threads.
  [[nodiscard]] io::FloatArray Apply(const Example& example) const;

  [[nodiscard]] const io::Json& architecture() const;
  [[nodiscard]] const kernels::InputDescription& input() const { return input_; }
  // The run's settings, its losses, and its seconds, threads and device.
  [[nodiscard]] const io::Json& training() const { return training_; }
  [[nodiscard]] std::int64_t CountParameters() const;

 private:
  neural::Compute compute_;
  std::shared_ptr<const neural::Model> model_;
  kernels::InputDescription input_;
  io::Json training_;
};

// Trains or resumes in `folder`, and writes model.safetensors there. Under MPI the settings' batch
// is that of each rank, and the records hold the total.
Learned Learn(RunSettings settings, const Task& task, const std::filesystem::path& folder,
              const neural::Compute& compute);

}  // namespace condop::experiments
