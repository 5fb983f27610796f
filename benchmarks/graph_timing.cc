// condop's side of graphs.py: times one case, and prints one JSON object.
#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <c10/core/GradMode.h>
#include <fmt/format.h>

#include "benchmarks/timing.h"
#include "io/file.h"
#include "io/terminal/program.h"
#include "neural/families.h"
#include "neural/layers/product_attention.h"
#include "neural/training/optimizer.h"

namespace condop {
namespace {

using at::Tensor;
using benchmarks::MedianSeconds;

struct Arguments {
  std::string task;
  std::string architecture = R"({"family": "graph"})";
  std::string file;
  int batch = 1;
  int points = 512;
  int queries = 256;
};

io::Json Fibers(const Arguments& a) {
  constexpr int kHeads = 4;
  const c10::NoGradGuard no_gradients;
  const auto factor = [](int count) {
    const auto share = [&] { return at::randn({1, count, 64}); };
    return neural::Factor{share(), share(), share(), at::ones({1, count})};
  };
  const neural::Factor u = factor(a.points);
  const neural::Factor b = factor(a.queries);
  // LibTorch is spared the weights, and the forming of its fibers.
  const auto fibers = [](const Tensor& of_u, const Tensor& of_b) {
    return (of_u + of_b.transpose(0, 1)).unflatten(-1, {kHeads, -1}).transpose(1, 2).contiguous();
  };
  const Tensor q = fibers(u.q, b.q);
  const Tensor k = fibers(u.k, b.k);
  const Tensor v = fibers(u.v, b.v);
  Tensor expected;
  io::Json json = {{"libtorch", MedianSeconds(7, [&] {
                      expected = at::scaled_dot_product_attention(q, k, v);
                    })}};
  expected = expected.transpose(1, 2).flatten(2);
  for (const bool pooled : {false, true}) {
    Tensor out;
    const double seconds = MedianSeconds(
        7, [&] { out = AttendProduct(neural::ProductForm::kFiberwise, u, b, kHeads, pooled); });
    json[pooled ? "pooled" : "whole"] = {
        {"seconds", seconds},
        {"error", (out[0] - (pooled ? expected.mean(1) : expected)).abs().max().item<double>()}};
  }
  return json;
}

// With a file, a training step; the file gets the weights, the data and the first output.
io::Json Transformer(const Arguments& a) {
  const neural::Model model = neural::MakeModel(io::ParseJson(a.architecture), 1, 0);
  const Tensor tokens = at::rand({a.batch, a.points, 4});
  const Tensor queries = at::rand({a.batch, a.queries, 3});
  const bool train = !a.file.empty();
  const c10::AutoGradMode mode(train);
  if (train) {
    io::FloatArrays arrays = neural::Export(model.parameters);
    arrays.merge(neural::Export(
        {{"tokens", tokens}, {"queries", queries}, {"output", model.forward(tokens, queries)}}));
    io::WriteFile(a.file, io::EncodeSafetensors({{}, std::move(arrays)}));
  }
  const neural::GradientOptimizer optimizer(model.parameters,
                                            {.optimizer = neural::Optimizer::kAdam});
  std::int64_t steps = 0;
  const double seconds = MedianSeconds(train ? 7 : 1, [&] {
    const Tensor loss = model.forward(tokens, queries).square().mean();
    if (train) optimizer.Step(loss, steps++, 1e-4);
  });
  return {{"seconds", seconds},
          {"megabytes", benchmarks::PeakMegabytes()},
          {"architecture", model.architecture}};
}

}  // namespace
}  // namespace condop

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Times graph transformers.", "graph_timing");
  Arguments a;
  app.add_option("TASK", a.task)->required()->check(CLI::IsMember({"fibers", "transformer"}));
  app.add_option("--architecture", a.architecture);
  app.add_option("--train", a.file, "Time a training step, and describe it in this file");
  app.add_option("--batch", a.batch);
  app.add_option("--points", a.points);
  app.add_option("--queries", a.queries);
  return io::RunProgram(app, argc, argv, [&] {
    neural::TuneProcess();
    at::manual_seed(0);
    fmt::print("{}\n", io::DumpJson(a.task == "fibers" ? Fibers(a) : Transformer(a)));
    return 0;
  });
}
