#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <numbers>

#include "io/file.h"
#include "neural/decades.h"
#include "neural/kernels/model_file.h"
#include "neural/neural_operator.h"
#include "neural/trainer.h"
#include "neural/training/checkpoint.h"
#include "tools/testing/testing.h"

namespace condop::neural {
namespace {

using kernels::Basis;
using testing::Near;
using testing::ScratchPath;

double Distance(const at::Tensor& a, const at::Tensor& b) {
  return (a - b).abs().max().item<double>();
}

TEST_CASE("A layer is Definition 3.2, with the same function at every resolution") {
  for (const Basis basis : {Basis::kCosine, Basis::kFourier}) {
    const NeuralOperator model(
        {.width = 1, .layers = 1, .projection_hidden = 0, .basis = basis, .modes = {3}}, 0);
    Import({{"lifting.weight", {{2, 1}, {1, 0}}},
            {"lifting.bias", {{1}, {0}}},
            {"layer0.weight", {{1, 1}, {0.5}}},
            {"layer0.bias", {{1}, {0.25}}},
            {"layer0.mix0", {{3, 1, 1}, {2, 0, -3}}},
            {"projection.weight", {{2, 1}, {1, 4}}},
            {"projection.bias", {{1}, {0}}}},
           model.parameters());
    for (const int points : {16, 45}) {
      const at::Tensor x = at::linspace(0.5 / points, 1 - 0.5 / points, points).view({1, -1, 1});
      const at::Tensor angle = 2 * std::numbers::pi * x;
      // The third basis function, and one that the layer does not keep.
      const at::Tensor kept = basis == Basis::kCosine ? angle.cos() : angle.sin();
      const at::Tensor f = 1 + kept + (3 * angle).cos();
      CHECK(Distance(model.Forward(f), at::gelu(0.5 * f + 0.25 + 2 - 3 * kept) + 4 * x) < 1e-5);
    }
  }
}

TEST_CASE("A model file restores the operator, and refuses misuse") {
  const NeuralOperator model({.width = 3, .layers = 1, .modes = {2, 2}}, 1);
  kernels::Model stored{model.architecture(), {}, nullptr, Export(model.parameters())};
  const std::string bytes = EncodeModel(stored);
  const kernels::Model loaded = ParseModel(bytes, kernels::InputKind::kDensity);
  CHECK((loaded.weights == stored.weights));
  CHECK(io::Json(loaded.architecture) == io::Json(stored.architecture));
  CHECK_REFUSES(ParseModel(bytes, kernels::InputKind::kSamples), "input kind is \"density\"");

  io::Safetensors later = io::ParseSafetensors(bytes);
  later.metadata["version"] = "99";
  CHECK_REFUSES(ParseModel(EncodeSafetensors(later), kernels::InputKind::kDensity), "version 99");
  stored.architecture.width = 4;
  CHECK_REFUSES(EncodeModel(stored), "lifting.weight has shape [3, 3], not [3, 4]");
}

TEST_CASE("Schedules follow their formulas") {
  TrainOptions options{
      .steps = 110, .learning_rate = 1, .final_learning_rate = 0.2, .warmup_steps = 10};
  CHECK(LearningRate(options, 4, {}) == Near(0.5, 1e-15));
  CHECK(LearningRate(options, 60, {}) == Near(0.6, 1e-15));
  options.schedule = Schedule::kPlateau;
  options.patience = 1;
  Plateau plateau;
  std::vector<double> rates;
  for (const double loss : {5, 4, 4, 4, 3, 3, 3, 3, 3}) {
    plateau.Observe(loss, options);
    rates.push_back(LearningRate(options, 50, plateau));
  }
  CHECK(rates == std::vector<double>{1, 1, 1, 0.5, 0.5, 0.5, 0.25, 0.25, 0.2});
}

TEST_CASE("Both optimisers follow their published updates") {
  for (const Optimizer optimizer : {Optimizer::kAdam, Optimizer::kAdamW}) {
    const bool decoupled = optimizer == Optimizer::kAdamW;
    const at::Tensor w = ToTensor({{1}, {2}}).clone().requires_grad_();
    Train({{"w", w}},
          {[&](std::int64_t) { return w.pow(4).sum(); }, [&] { return w.item<double>(); }},
          {.steps = 5,
           .optimizer = optimizer,
           .learning_rate = 0.1,
           .weight_decay = 0.5,
           .schedule = Schedule::kPlateau},
          ScratchPath(decoupled ? "adamw" : "adam"));
    double x = 2;
    double mean = 0;
    double square = 0;
    for (int t = 1; t <= 5; ++t) {
      const double gradient = 4 * x * x * x + (decoupled ? 0 : 0.5 * x);
      mean = 0.9 * mean + 0.1 * gradient;
      square = 0.999 * square + 0.001 * gradient * gradient;
      x -= 0.1 * ((decoupled ? 0.5 * x : 0) +
                  mean / (1 - std::pow(0.9, t)) / std::sqrt(square / (1 - std::pow(0.999, t))));
    }
    CHECK(w.item<double>() == Near(x, 1e-5));
  }
}

TEST_CASE("Muon steps along the gradient's singular vectors, by about the same amount for each") {
  // The gradient is diagonal, with singular values from 1 to 30.
  const at::Tensor gradient = at::linspace(1, 30, 8).diag();
  const at::Tensor w = (0 * gradient).requires_grad_();
  Train(
      {{"w", w}},
      {[&](std::int64_t) { return (w * gradient).sum(); }, [&] { return w.sum().item<double>(); }},
      {.steps = 1, .optimizer = Optimizer::kMuon, .learning_rate = 1}, ScratchPath("muon"));
  const at::Tensor sizes = -w.detach() / (0.2 * std::sqrt(8));
  CHECK(sizes.diag().min().item<double>() > 0.65);
  CHECK(sizes.diag().max().item<double>() < 1.25);
  CHECK(sizes.count_nonzero().item<int>() == 8);
}

TEST_CASE("Under Muon a matrix moves among others as it would alone") {
  const std::vector<std::vector<std::int64_t>> shapes = {{3, 8, 12}, {8, 12}, {12, 8}, {2, 12, 8}};
  const auto train = [&](std::size_t first, std::size_t end) {
    Parameters weights;
    std::vector<at::Tensor> aims;
    for (std::size_t i = first; i < end; ++i) {
      at::manual_seed(i);
      weights[std::to_string(i)] = at::randn(shapes[i]).requires_grad_();
      aims.push_back(at::randn(shapes[i]));
    }
    const auto loss = [&](std::int64_t) {
      at::Tensor sum = at::zeros({});
      for (std::size_t i = first; i < end; ++i)
        sum = sum + (weights.at(std::to_string(i)) - aims[i - first]).square().sum();
      return sum;
    };
    Train(weights, {loss, [&] { return loss(0).item<double>(); }},
          {.steps = 4, .optimizer = Optimizer::kMuon, .learning_rate = 0.5, .weight_decay = 0.1},
          ScratchPath("muon" + std::to_string(10 * first + end)));
    return weights;
  };
  const Parameters together = train(0, shapes.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const std::string name = std::to_string(i);
    CHECK((together.at(name) - train(i, i + 1).at(name)).abs().max().item<double>() < 1e-4);
  }
}

TEST_CASE("An interrupted run resumes to the same bits") {
  TrainOptions options{.seed = 3,
                       .steps = 60,
                       .learning_rate = 0.2,
                       .max_gradient_norm = 1,
                       .schedule = Schedule::kPlateau,
                       .patience = 0,
                       .validate_every = 4};
  const auto run = [&](const char* folder, std::int64_t fail_at) {
    const NeuralOperator model({.width = 4, .layers = 1, .projection_hidden = 0, .modes = {3}}, 1);
    const auto error = [&](const at::Tensor& f) {
      return (model.Forward(f) - f.mean(1, true)).square().mean();
    };
    const TrainSummary summary =
        Train(model.parameters(),
              {[&](std::int64_t step) {
                 return error(at::randn({4, 8, 1})) * (step == fail_at ? NAN : 1);
               },
               [&] { return error(at::linspace(-1, 2, 16).view({2, 8, 1})).item<double>(); }},
              options, ScratchPath(folder));
    CHECK(summary.best_validation_loss < summary.initial_validation_loss / 2);
    return summary.resumed_from;
  };
  const auto arrays = [](const char* folder) {
    return io::ParseSafetensors(io::ReadFile(ScratchPath(folder) / "checkpoint.safetensors"))
        .arrays;
  };
  CHECK(run("whole", -1) == 0);
  CHECK_THROWS_WITH_AS(run("broken", 42), doctest::Contains("at step 42"), std::runtime_error);
  CHECK(run("broken", -1) == 40);
  CHECK((arrays("broken") == arrays("whole")));

  const std::string metrics = io::ReadFile(ScratchPath("broken") / "metrics.jsonl");
  CHECK(std::ranges::count(metrics, '\n') == 16);
  CHECK(io::ParseJson(metrics.substr(metrics.rfind('{')))["learning_rate"] < 0.2);
  options.seed = 4;
  CHECK_REFUSES(run("broken", -1), "another value of /train/seed");
}

TEST_CASE("A checkpoint that predates a setting resumes only with its default") {
  const Checkpoint stored{.settings = {{"objective", {{"batch", 4}}}}};
  CHECK_NOTHROW(CheckSameRun(stored, {{"objective", {{"batch", 4}, {"decades", 0.0}}}}));
  CHECK_REFUSES(CheckSameRun(stored, {{"objective", {{"batch", 4}, {"decades", 9.0}}}}), "decades");
}

TEST_CASE("Units spread over decades add up to a logarithm") {
  const NeuralOperator model({.lifting_hidden = 64, .modes = {2}}, 0);
  SpreadOverDecades(model.parameters(), 12);
  const at::Tensor logs = at::linspace(-4, -10, 7).view({7, 1});
  const at::Tensor units = at::gelu((logs * std::numbers::ln10).exp() *
                                        model.parameters().at("lifting.hidden.weight")[0] +
                                    model.parameters().at("lifting.hidden.bias"));
  // Away from the ends, a decade turns on 55 / 11.5 more of the 56 units, each to gelu(1.5).
  CHECK(Distance(units.narrow(1, 0, 56).sum(1).diff(), at::zeros({6}) + 55 / 11.5 * 1.39979) <
        0.01);
  CHECK_REFUSES(SpreadOverDecades(NeuralOperator({}, 0).parameters(), 12), "lifting_hidden");
}

}  // namespace
}  // namespace condop::neural
