#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace condop {
namespace {

void OnNewThreads(int threads, const std::function<void()>& work) {
  std::vector<std::jthread> others;
  for (int t = 1; t < threads; ++t) others.emplace_back(work);
  work();
}

std::atomic<Team> current_team = OnNewThreads;

}  // namespace

void UseTeam(Team team) { current_team = team; }

int ThreadCount() {
  static const int count = [] {
    cpu_set_t mask;
    const long cores = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
    const char* setting = std::getenv("OMP_NUM_THREADS");
    const long limit = setting == nullptr ? 0 : std::strtol(setting, nullptr, 10);
    return static_cast<int>(limit > 0 ? std::min(limit, cores) : cores);
  }();
  return count;
}

void ParallelFor(std::int64_t count, const std::function<void(std::int64_t)>& body) {
  thread_local bool inside = false;
  const std::int64_t threads = inside ? 1 : std::min<std::int64_t>(ThreadCount(), count);
  if (threads <= 1) {
    for (std::int64_t i = 0; i < count; ++i) body(i);
    return;
  }

  std::atomic<std::int64_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::int64_t failed_at = count;
  const auto work = [&] {
    inside = true;
    for (std::int64_t i = next++; i < count; i = next++) {
      try {
        body(i);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (i < failed_at) {
          failed_at = i;
          failure = std::current_exception();
        }
      }
    }
    inside = false;
  };
  current_team.load()(static_cast<int>(threads), work);
  if (failure) std::rethrow_exception(failure);
}

void ParallelRanges(std::int64_t count, std::int64_t grain,
                    const std::function<void(std::int64_t, std::int64_t)>& body) {
  ParallelFor((count + grain - 1) / grain,
              [&](std::int64_t i) { body(i * grain, std::min(count, (i + 1) * grain)); });
}

void ParallelShares(std::int64_t count,
                    const std::function<void(int, std::int64_t, std::int64_t)>& body) {
  const std::int64_t shares = std::min<std::int64_t>(ThreadCount(), count);
  ParallelFor(shares, [&](std::int64_t s) {
    body(static_cast<int>(s), count * s / shares, count * (s + 1) / shares);
  });
}

}  // namespace condop
