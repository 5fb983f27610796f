// The options of every program that trains.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <optional>
#include <string>

#include "io/terminal/program.h"
#include "neural/compute.h"
#include "neural/ranks.h"

namespace condop::experiments {

struct RunOptions {
  std::string preset = "cpu";
  std::string folder;
  std::optional<std::uint64_t> seed;
  std::string device = "cpu";
  std::string precision = "float32";

  void AddTo(CLI::App& app) {
    app.add_option("--preset", preset, "A name, such as smoke, cpu or paper, or a JSON file")
        ->capture_default_str();
    app.add_option("--out", folder, "The folder to write. Runs found there are resumed")
        ->required();
    app.add_option("--seed", seed, "Replaces the preset's training seed");
    app.add_option("--device", device, "cpu, cuda or cuda:N")->capture_default_str();
    app.add_option("--precision", precision, "float32, tf32 or bf16")->capture_default_str();
  }

  [[nodiscard]] neural::Compute SelectCompute() const {
    return neural::SelectCompute(device, precision);
  }
};

// io::RunProgram, on every rank if a launcher started several.
inline int RunTraining(CLI::App& app, int argc, char** argv, const std::function<int()>& work) {
  return io::RunProgram(app, argc, argv, [&] { return neural::RunOnRanks(work); });
}

}  // namespace condop::experiments
