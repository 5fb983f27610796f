// Time and memory, for the benchmarks.
#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "io/file.h"

namespace condop::benchmarks {

template <class Work>
double MedianSeconds(int repeats, const Work& work) {
  std::vector<double> seconds;
  for (int i = 0; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    work();
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  return seconds[repeats / 2];
}

// Peak resident memory. Unlike getrusage, it leaves out the parent's before exec.
inline double PeakMegabytes() {
  const std::string status = io::ReadFile("/proc/self/status");
  return std::stod(status.substr(status.find("VmHWM:") + 6)) * 1024 / 1e6;
}

}  // namespace condop::benchmarks
