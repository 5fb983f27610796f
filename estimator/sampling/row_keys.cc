#include "estimator/sampling/row_keys.h"

#include <bit>
#include <cmath>

#include "base/parallel.h"

namespace condop::estimator {
namespace {

// By SplitMix64's finaliser.
void MixIn(const std::vector<double>& column, std::vector<std::uint64_t>& keys) {
  ParallelRanges(std::ssize(keys), 1 << 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      const double value = std::isnan(column[i]) ? INFINITY : column[i] + 0.0;
      std::uint64_t key = (keys[i] + 0x9E3779B97F4A7C15) ^ std::bit_cast<std::uint64_t>(value);
      key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9;
      key = (key ^ (key >> 27)) * 0x94D049BB133111EB;
      keys[i] = key ^ (key >> 31);
    }
  });
}

}  // namespace

std::vector<std::uint64_t> GivenKeys(const Samples& samples) {
  std::vector<std::uint64_t> keys(samples.size());
  for (const std::vector<double>& column : samples.given) MixIn(column, keys);
  return keys;
}

std::vector<std::uint64_t> RowKeys(const Samples& samples) {
  std::vector<std::uint64_t> keys = GivenKeys(samples);
  MixIn(samples.target, keys);
  return keys;
}

}  // namespace condop::estimator
