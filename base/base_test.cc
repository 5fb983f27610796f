#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <fstream>
#include <latch>
#include <string>
#include <vector>

#include "base/cores.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "tools/testing/testing.h"

namespace condop {
namespace {

TEST_CASE("Nested parallel loops visit each index once") {
  std::vector<int> visits(1000);
  ParallelRanges(1000, 37, [&](std::int64_t begin, std::int64_t end) {
    ParallelFor(end - begin, [&](std::int64_t i) { ++visits[begin + i]; });
  });
  CHECK(visits == std::vector<int>(1000, 1));
}

TEST_CASE("A parallel loop rethrows its first failure") {
  const auto body = [](std::int64_t i) {
    if (i >= 40) throw std::invalid_argument("at " + std::to_string(i) + ".");
  };
  CHECK_REFUSES(ParallelFor(100, body), "at 40.");
}

TEST_CASE("Keys name streams, and their order counts") {
  CHECK(Random{1, 2}.Uniform() == Random{1, 2}.Uniform());
  CHECK(Random{1, 2}.Uniform() != Random{2, 1}.Uniform());
  CHECK(Random{0}.Uniform() != Random{0, 0}.Uniform());
}

TEST_CASE("Pick follows its weights") {
  Random random{3};
  std::array<double, 3> share{};
  for (int i = 0; i < 40000; ++i) share[random.Pick(std::array{1.0, 0.0, 3.0})] += 1.0 / 40000;
  CHECK(share[0] == testing::Near(0.25, 0.01));  // 4.6 standard errors.
  CHECK(share[1] == 0);
}

// Ends only if every thread takes one index at once.
void Meet() {
  std::latch all(ThreadCount());
  ParallelFor(ThreadCount(), [&](std::int64_t) { all.arrive_and_wait(); });
}

TEST_CASE("Idle threads help with an inner loop, also in a forked child") {
  std::atomic<int> met = 0;
  const auto nested = [&] {
    ParallelFor(2, [&](std::int64_t i) {
      if (i == 1) Meet();
      ++met;
    });
  };
  nested();
  const pid_t child = fork();
  if (child == 0) {
    nested();
    _exit(met);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WEXITSTATUS(status) == 4);
}

TEST_CASE("An interrupt stops every thread of a loop") {
  const auto endless = [](std::int64_t) {
    while (true) CheckInterrupt();
  };
  {
    const InterruptScope scope([] { return true; });
    CHECK_THROWS_AS(ParallelFor(100, endless), Interrupted);
  }
  CHECK_NOTHROW(ParallelFor(100, [](std::int64_t) { CheckInterrupt(); }));
}

TEST_CASE("The tightest quota of either version of control groups counts") {
  const std::filesystem::path root = testing::ScratchPath("root");
  const auto write = [&](const char* name, const char* text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/1\n0::/a/b\n");
  write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  CHECK_FALSE(CpuQuota(root));
  write("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
  CHECK(CpuQuota(root) == 2.5);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  CHECK(CpuQuota(root) == 0.5);
}

TEST_CASE("The parallel sort agrees with the standard one") {
  Random random{4};
  std::vector<int> values(100'001);
  for (int& value : values) value = random.Integer(0, 999);
  std::vector<int> expected = values;
  std::ranges::sort(expected);
  ParallelSort(std::span(values), std::less(), /*threads=*/8);
  CHECK((values == expected));
}

}  // namespace
}  // namespace condop
