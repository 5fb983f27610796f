// Loops over the cores that this process may use.
#pragma once

#include <cstdint>
#include <functional>

namespace condop {

// The least of the cores in the affinity mask, a container's CPU quota and OMP_NUM_THREADS.
[[nodiscard]] int ThreadCount();

// Calls body(i) for each i in [0, count), in any order. Idle threads also help with a loop
// inside another.
// If bodies throw, the exception of the lowest index is rethrown.
void ParallelFor(std::int64_t count, const std::function<void(std::int64_t)>& body);

// Calls body(begin, end) on consecutive ranges of at most `grain` that cover [0, count).
void ParallelRanges(std::int64_t count, std::int64_t grain,
                    const std::function<void(std::int64_t, std::int64_t)>& body);

// Splits [0, count) evenly, and calls body(share, begin, end) with each share below ThreadCount().
// The split depends on nothing else, so sums kept by share are repeatable.
void ParallelShares(std::int64_t count,
                    const std::function<void(int, std::int64_t, std::int64_t)>& body);

// Runs work() on up to `threads` threads, the caller's among them, and waits. A program that
// already has a pool can lend it in place of ours. A loop inside another then runs serially.
using Team = void (*)(int threads, const std::function<void()>& work);
void UseTeam(Team team);

}  // namespace condop
