#include "experiments/harness/learning.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/linspace.h>
#include <c10/core/GradMode.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "experiments/harness/ahead.h"
#include "io/file.h"
#include "neural/decades.h"
#include "neural/families.h"
#include "neural/models/mixture_operator.h"
#include "neural/ranks.h"
#include "neural/trainer.h"

namespace condop::experiments {
namespace {

using at::Tensor;

// For a GPU it is pinned, so that sending it does not wait for the work before.
Tensor Stage(const io::FloatArray& array, const neural::Compute& compute) {
  if (array.values.empty()) return {};
  Tensor staged =
      at::empty(array.shape, at::TensorOptions(at::kFloat).pinned_memory(compute.device.is_cuda()));
  std::ranges::copy(array.values, staged.data_ptr<float>());
  return staged;
}

struct Staged {
  Staged(const Example& example, const neural::Compute& compute)
      : input(Stage(example.input, compute)),
        target(Stage(example.target, compute)),
        vector(Stage(example.vector, compute)) {}

  Tensor input;
  Tensor target;
  Tensor vector;
};

Tensor Send(const Tensor& staged, const neural::Compute& compute) {
  return staged.defined() ? staged.to(compute.device, at::kFloat, /*non_blocking=*/true) : staged;
}

Tensor MixtureLosses(const Tensor& output, const Tensor& expected, const Task& task) {
  Require(output.dim() == 4 && expected.dim() == 3 && expected.size(-1) == 6,
          "the mixture loss is for the mixture family");
  const double range = task.input.domain.at("range");
  return neural::MixtureLoss(output, expected, at::linspace(-range, range, 32, output.options()));
}

// One for each case.
Tensor Losses(Loss loss, const Tensor& output, const Tensor& expected) {
  if (loss == Loss::kConditional) {
    Require(expected.dim() == 4 && output.numel() == expected.numel(),
            "the conditional loss is for queries along rows of a kernel");
    const Tensor logs = output.reshape(expected.sizes()).log_softmax(2);
    return ((logs.exp() - expected).abs() - expected * logs).sum({2, 3}).mean(1);
  }
  Require(output.sizes() == expected.sizes(), "the model gives the shape {}, but the data has {}",
          output.sizes().vec(), expected.sizes().vec());
  const Tensor target = expected.flatten(1);
  const Tensor error = output.flatten(1) - target;
  const auto norm = [](const Tensor& f, int order) { return at::linalg_vector_norm(f, order, 1); };
  if (loss == Loss::kMeanSquare) return error.square().mean(1);
  if (loss == Loss::kSup) return error.abs().amax(1) + norm(error, 2) / std::sqrt(error.size(1));
  if (loss == Loss::kLogL1) {
    const auto density = [](const Tensor& logs) { return logs.detach().clamp(-30, 1).exp(); };
    const Tensor weights = density(target) + density(output.flatten(1));
    return ((weights * error.abs().log1p()).sum(1) / (2 * density(target).sum(1)) + 0.02).log();
  }
  const int order = loss == Loss::kRelativeL2 ? 2 : 1;
  const Tensor size = norm(target, order);
  // A case whose target is zero is measured absolutely.
  const Tensor relative = norm(error, order) / size.masked_fill(size == 0, 1);
  return loss == Loss::kLogRelativeL1 ? (relative + 1e-6).log() : relative;
}

}  // namespace

Task SeededTask(const RunSettings& settings, kernels::InputDescription input,
                const std::function<Example(Random&)>& draw) {
  const auto source = [&](Split split, std::uint64_t seed) {
    return [=](std::int64_t index) {
      Random random = CaseRandom(split, seed, index);
      return draw(random);
    };
  };
  return {source(Split::kTraining, settings.train.seed), source(Split::kValidation, 1),
          std::move(input)};
}

Learned::Learned(const std::filesystem::path& file, const neural::Compute& compute)
    : Learned(io::ReadFile(file), file.string(), compute) {}

Learned::Learned(const std::string& bytes, const std::string& name, const neural::Compute& compute)
    : compute_(compute) {
  WithContext(name, [&] {
    kernels::ModelFile stored = kernels::ParseModelFile(bytes);
    model_ = std::make_shared<neural::Model>(neural::MakeModel(
        stored.architecture, static_cast<int>(stored.input.axes.size()), 0, compute));
    std::vector<kernels::WeightShape> shapes;
    for (const auto& [weight, tensor] : model_->parameters)
      shapes.push_back({weight, tensor.sizes().vec()});
    kernels::CheckWeights(shapes, stored.weights);
    neural::Import(stored.weights, model_->parameters);
    input_ = std::move(stored.input);
    training_ = std::move(stored.training);
  });
  neural::TuneProcess();
}

io::FloatArray Learned::Apply(const Example& example) const {
  const c10::NoGradGuard no_gradients;
  const Tensor vector = Send(Stage(example.vector, compute_), compute_);
  const Tensor output = model_->forward(Send(Stage(example.input, compute_), compute_).unsqueeze(0),
                                        vector.defined() ? vector.unsqueeze(0) : vector)[0];
  return neural::ToArray(model_->staged ? output[-1] : output);
}

const io::Json& Learned::architecture() const { return model_->architecture; }

std::int64_t Learned::CountParameters() const { return neural::CountParameters(*model_); }

Learned Learn(RunSettings s, const Task& task, const std::filesystem::path& folder,
              const neural::Compute& compute) {
  RequireWithin("batch", s.batch, 1, 4096);
  const int own_batch = s.batch;
  s.batch *= neural::Ranks();
  RequireWithin("training_cases", s.training_cases, 0, 100'000'000);
  RequireWithin("validation_cases", s.validation_cases, 1, 100'000'000);
  RequireWithin("coarse_steps", s.coarse_steps, 0, s.train.steps);
  Require(s.coarse_steps == 0 || task.coarse, "coarse_steps is only for exact joints on a grid");
  Require(s.architecture.is_object(), "the run has no architecture");
  const Example first = task.training(0);
  s.architecture.update(
      {{"in_channels", first.input.shape.back()}, {"out_channels", first.target.shape.back()}});
  const neural::Model model = WithContext("architecture", [&] {
    return neural::MakeModel(s.architecture, static_cast<int>(task.input.axes.size()), s.train.seed,
                             compute);
  });
  s.architecture = model.architecture;
  if (s.decades != 0) neural::SpreadOverDecades(model.parameters, s.decades);

  const auto losses = [&](const Staged& batch) {
    const Tensor output = model.forward(Send(batch.input, compute), Send(batch.vector, compute));
    const Tensor target = Send(batch.target, compute);
    if (s.loss == Loss::kMixture) return MixtureLosses(output, target, task);
    if (!model.staged) return Losses(s.loss, output, target);
    Tensor sum = Losses(s.loss, output.select(1, 0), target);
    for (int stage = 1; stage < output.size(1); ++stage)
      sum = sum + Losses(s.loss, output.select(1, stage), target);
    return sum / output.size(1);
  };
  Epochs epochs(s.training_cases, s.batch, s.train.seed);
  std::mutex shuffling;
  const auto own_cases = [&](std::int64_t step) {
    std::unique_lock lock(shuffling);
    const std::vector<std::int64_t> cases = epochs.Cases(step);
    lock.unlock();
    const auto [begin, end] = neural::OwnShare(std::ssize(cases));
    // A short batch may leave this rank nothing. It then takes a case that will weigh 0.
    const auto own = std::span(cases).subspan(begin, std::max<std::int64_t>(end - begin, 1));
    return Staged(Stack(step < s.coarse_steps ? task.coarse : task.training, own), compute);
  };
  Ahead<Staged> batches(own_cases, s.train.steps, !compute.device.is_cpu());
  const auto validation_loss = [&] {
    double sum = 0;
    const auto [begin, end] = neural::OwnShare(s.validation_cases);
    for (std::int64_t done = begin; done < end; done += own_batch) {
      std::vector<std::int64_t> indices(std::min<std::int64_t>(own_batch, end - done));
      std::ranges::iota(indices, done);
      sum += losses({Stack(task.validation, indices), compute}).sum().item<double>();
    }
    return sum * neural::Ranks() / s.validation_cases;
  };
  const auto training_loss = [&](std::int64_t step) {
    const std::int64_t cases = epochs.Size(step);
    const auto [begin, end] = neural::OwnShare(cases);
    return losses(batches.Take(step)).mean() *
           (static_cast<double>((end - begin) * neural::Ranks()) / static_cast<double>(cases));
  };
  io::Json settings = s;
  settings.erase("train");
  settings["precision"] = neural::PrecisionName(compute);
  const neural::TrainSummary summary =
      neural::Train(model.parameters, {training_loss, validation_loss, settings}, s.train, folder);

  const std::filesystem::path file = folder / "model.safetensors";
  // A finished run keeps the record of the machine that trained it.
  if (neural::Rank() == 0 &&
      (summary.resumed_from < s.train.steps || !std::filesystem::exists(file))) {
    const io::Json record = {{"preset", s},
                             {"initial_validation_loss", summary.initial_validation_loss},
                             {"validation_loss", summary.best_validation_loss},
                             {"step", summary.best_step},
                             {"seconds", summary.seconds},
                             {"threads", ThreadCount() * neural::Ranks()},
                             {"device", compute.device.str()}};
    io::WriteFile(file, kernels::EncodeModelFile({model.architecture, task.input, record,
                                                  neural::Export(model.parameters)}));
  }
  return {neural::FromFirstRank([&] { return io::ReadFile(file); }), file.string(), compute};
}

}  // namespace condop::experiments
