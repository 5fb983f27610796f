// Rows that are not independent must be held out together, or a fit is scored on what it has seen.
// A unit is such a set of rows: a block of neighbours, or a group that the user names.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

enum class HoldOut : std::uint8_t {
  kAuto,     // Groups if there are any, blocks if neighbours depend on each other, and else rows.
  kRandom,   // Rows.
  kOrdered,  // Blocks.
  kGroups,
};

// auto, random or ordered; NameOf also gives groups.
[[nodiscard]] HoldOut HoldOutNamed(std::string_view name);
[[nodiscard]] std::string_view NameOf(HoldOut split);

// What making samples canonical forgets.
struct RowOrder {
  RowOrder() = default;
  explicit RowOrder(const Samples& as_given, std::vector<double> groups = {});

  std::vector<std::uint64_t> keys;  // A hash of each row, in the table's order.
  std::vector<double> groups;       // Likewise, or empty. A row with NaN is a group of its own.
};

struct Units {
  HoldOut split = HoldOut::kRandom;
  std::vector<std::int32_t> of_row;  // From 0, and blocks in order. Empty if each row is a unit.
  std::int64_t count = 0;            // Likewise 0.

  [[nodiscard]] std::int64_t Of(std::int64_t row) const {
    return of_row.empty() ? row : of_row[row];
  }
};

inline constexpr int kBlocks = 20;

// `samples` are canonical, and hold rows of `order` alone. Neighbours depend on each other if their
// targets' ranks are correlated, other than because the table is sorted by its own columns.
[[nodiscard]] Units FindUnits(const Samples& samples, const std::vector<bool>& category,
                              const RowOrder& order, HoldOut split = HoldOut::kAuto);

}  // namespace condop::estimator
