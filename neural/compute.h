// Where, and in what precision, a model runs.
#pragma once

#include <c10/core/Device.h>

#include <string>

namespace condop::neural {

struct Compute {
  c10::Device device = c10::kCPU;
  // Weights stay float32; the model's arithmetic is rounded.
  bool bfloat16 = false;
};

// Under MPI, plain cuda is the GPU with the rank's number on its host.
// `device` is cpu, cuda or cuda:N, and `precision` is float32, tf32 or bf16. Refuses a GPU that is
// not there, and says why. TF32 is a setting of the whole process.
[[nodiscard]] Compute SelectCompute(const std::string& device, const std::string& precision);

// float32, tf32 or bf16, for a run's record.
[[nodiscard]] std::string PrecisionName(const Compute& compute);

// Prepares the process for repeated steps: large buffers are reused, and the project's parallel
// loops run on LibTorch's threads, which would otherwise spin against them.
void TuneProcess();

}  // namespace condop::neural
