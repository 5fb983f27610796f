#include "neural/compute.h"

#include <ATen/Context.h>
#include <malloc.h>

#include "base/error.h"
#include "base/parallel.h"
#include "io/terminal/option_values.h"
#include "neural/ranks.h"

namespace condop::neural {
namespace {

void OnOpenMp(int threads, const std::function<void()>& work) {
#pragma omp parallel num_threads(threads)
  work();
}

c10::Device Gpu(std::string_view name) {
  Require(name == "cuda" || name.starts_with("cuda:"), "--device is cpu, cuda or cuda:N, not {:?}",
          name);
  std::uint64_t index = name == "cuda" ? 0 : io::WholeNumber("--device", name.substr(5), 0, 127);
  const at::CUDAHooksInterface& cuda = at::detail::getCUDAHooks();
  Require(cuda.isBuilt(),
          "--device {}: no GPU can be used, as this program's LibTorch is for the CPU alone. Build "
          "with LIBTORCH set to a CUDA build's folder, or pass --device cpu",
          name);
  const int count = cuda.hasCUDA() ? cuda.deviceCount() : 0;
  Require(static_cast<int>(index) < count,
          "--device {}: no GPU of that number is present; CUDA finds {}", name, count);
  // A scheduler may show each rank only its own GPU.
  if (name == "cuda") index = RankOnHost() % count;
  return {c10::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

}  // namespace

Compute SelectCompute(const std::string& device, const std::string& precision) {
  Require(precision == "float32" || precision == "tf32" || precision == "bf16",
          "--precision is float32, tf32 or bf16, not {:?}", precision);
  const Compute compute{device == "cpu" ? c10::Device(c10::kCPU) : Gpu(device),
                        precision == "bf16"};
  Require(precision != "tf32" || compute.device.is_cuda(), "--precision tf32 needs --device cuda");
  at::globalContext().setAllowTF32CuBLAS(precision == "tf32");
  return compute;
}

std::string PrecisionName(const Compute& compute) {
  if (compute.bfloat16) return "bf16";
  return compute.device.is_cuda() && at::globalContext().allowTF32CuBLAS() ? "tf32" : "float32";
}

void TuneProcess() {
  // By default glibc returns each large buffer to the system, and every step faults it in again.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  UseTeam(OnOpenMp);
}

}  // namespace condop::neural
