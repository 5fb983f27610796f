// The processes of an MPI job. Without a launcher there is one, and MPI is never started.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>

namespace condop::neural {

// Returns work(), between MPI's start and end. If work() throws, MPI is not ended: the other ranks
// may be waiting, and this one's exit makes the launcher stop them.
int RunOnRanks(const std::function<int()>& work);

[[nodiscard]] int Rank();
[[nodiscard]] int Ranks();
[[nodiscard]] int RankOnHost();

// This rank's part [begin, end) of [0, count). It may be empty, but `begin` is below `count`.
[[nodiscard]] std::pair<std::int64_t, std::int64_t> OwnShare(std::int64_t count);

// Every rank must make these calls, in the same order.
void SumOverRanks(std::span<float> values);
void SumOverRanks(std::span<double> values);
[[nodiscard]] double MeanOverRanks(double value);
// What make() returns on rank 0, which alone calls it.
[[nodiscard]] std::string FromFirstRank(const std::function<std::string()>& make);

}  // namespace condop::neural
