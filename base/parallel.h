// Loops over the cores that this process may use.
#pragma once

#include <cstdint>
#include <functional>

namespace condop {

// The cores in the affinity mask, or OMP_NUM_THREADS if that is fewer.
[[nodiscard]] int ThreadCount();

// Calls body(i) for each i in [0, count), in any order. A loop inside another runs serially.
// If bodies throw, the exception of the lowest index is rethrown.
void ParallelFor(std::int64_t count, const std::function<void(std::int64_t)>& body);

// Calls body(begin, end) on consecutive ranges of at most `grain` that cover [0, count).
void ParallelRanges(std::int64_t count, std::int64_t grain,
                    const std::function<void(std::int64_t, std::int64_t)>& body);

// Splits [0, count) evenly, and calls body(share, begin, end) with each share below ThreadCount().
// The split depends on nothing else, so sums kept by share are repeatable.
void ParallelShares(std::int64_t count,
                    const std::function<void(int, std::int64_t, std::int64_t)>& body);

// Runs work() on up to `threads` threads, the caller's among them, and waits. By default loops
// start threads of their own; a program that already has a pool can lend it.
using Team = void (*)(int threads, const std::function<void()>& work);
void UseTeam(Team team);

}  // namespace condop
