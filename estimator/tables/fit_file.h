// A saved fit. docs/formats.md describes the envelope, and fit_file.cc lists the fields.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/conditional_density.h"
#include "table/schema.h"

namespace condop::estimator {

inline constexpr std::string_view kFitMagic =
    "\x89"
    "condop fit\n";
inline constexpr std::uint32_t kFitFormatVersion = 3;

// What a table model knows of its table, beside the density.
struct TableFacts {
  table::Schema schema;
  TargetType target_type = TargetType::kAuto;  // As it was asked for, like the bounds.
  operators::Interval bounds = kWholeLine;
  std::int64_t rows_left_out = 0;
  std::vector<Point> typical_points;
};

struct SavedFit {
  TableFacts table;
  std::string operator_sha256;
  ConditionalDensity::State density;

  void Validate() const;
};

[[nodiscard]] std::string EncodeFit(const SavedFit& fit);

// Refuses bytes that are not a saved fit, are truncated or damaged, or are of a later format.
[[nodiscard]] SavedFit ParseFit(std::string_view bytes);

}  // namespace condop::estimator
