// What training on a user's own files needs, whether they hold grids or clouds.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "experiments/harness/learning.h"
#include "experiments/harness/results.h"
#include "io/arrays/npy.h"
#include "neural/kernels/units.h"

namespace condop::experiments {

using kernels::Units;

enum class Scaling : std::uint8_t {
  kStandard,  // Mean 0 and standard deviation 1.
  kRms,       // Root mean square 1. Zeros stay zeros.
  kRange,     // From 0 to 1.
  kNone,
};

[[nodiscard]] Units MeasureUnits(Scaling scaling, const std::vector<std::int64_t>& cases,
                                 const std::function<Eigen::ArrayXXd(std::int64_t)>& values);

// In C order. Refuses an empty array, a value over 1e150 in size, and NaN unless `gaps`.
[[nodiscard]] io::NpyArray ReadCases(const std::string& path, bool gaps);

// Of the shape and the values, so that a run does not resume on other data.
[[nodiscard]] std::string Hash(const io::NpyArray& array);

// A tenth of the cases, at random and at most `validation_cases`, only pick the best step.
struct HoldOut {
  // Sets the settings' two counts.
  HoldOut(std::int64_t cases, RunSettings& settings);

  [[nodiscard]] Task MakeTask(const Source& source, kernels::InputDescription input) const;

  std::vector<std::int64_t> training;
  std::vector<std::int64_t> validation;
};

class CaseErrors {
 public:
  void Add(const Eigen::ArrayXXd& estimate, const Eigen::ArrayXXd& truth);
  // The median and the largest of each kind. A case whose truth is 0 has no relative error.
  [[nodiscard]] Table Summary() const;

 private:
  std::map<std::string, std::vector<double>> errors_;
};

}  // namespace condop::experiments
