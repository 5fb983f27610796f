// The processors that this process may use.
#pragma once

#include <sched.h>

#include <filesystem>
#include <optional>

namespace condop {

// The affinity mask. Under OMP_PROC_BIND an OpenMP runtime narrows the main thread's to one core as
// it loads, so the runtime's places, which it took from the original mask, are added back.
[[nodiscard]] cpu_set_t AllowedCores();

// The tightest CPU quota of this process's control groups, in cores. `root` is the file system's.
[[nodiscard]] std::optional<double> CpuQuota(const std::filesystem::path& root = "/");

}  // namespace condop
