// A saved fit. docs/reference/formats.md describes the envelope, and fit_file.cc lists the fields.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/conditional_density.h"
#include "table/schema.h"

namespace condop::estimator {

inline constexpr std::string_view kFitMagic =
    "\x89"
    "condop fit\n";
inline constexpr std::uint32_t kFitFormatVersion = 5;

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

// A file holds one fit or, for several targets, the factors of joint_model.h and then the marginals
// of the targets after the first.
[[nodiscard]] std::string EncodeFits(const std::vector<SavedFit>& fits);

// Refuses bytes that are not a saved fit, are truncated or damaged, or are of a later format.
[[nodiscard]] std::vector<SavedFit> ParseFits(std::string_view bytes);

// A large table that was passed by mistake is not read to its end.
[[nodiscard]] std::string ReadFitFile(const std::filesystem::path& path);

}  // namespace condop::estimator
