// Scores estimators of p(x | y) on the paper's test cases, in relative L1 over the grid.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "experiments/conditioning_paper/mixture_cases.h"
#include "experiments/harness/experiment.h"

namespace condop::experiments {

struct Estimator {
  std::string name;
  bool learned = false;
  std::string built_in;
  // Only the floor may look at the truth.
  std::function<Eigen::ArrayXXd(const MixtureCase&)> kernel;
};

[[nodiscard]] Estimator FromModel(std::string name, Learned model);

// The joint over its integral on the box, in logarithms, so that no row is empty.
[[nodiscard]] Estimator Division(std::string name);

inline constexpr double kMarginalFloor = 1e-12;

// The joint over max(marginal, floor). Rows far from every sample come out nearly empty.
[[nodiscard]] Estimator FlooredPlugIn(double floor = kMarginalFloor);

// Maximum likelihood with the true number of parts, started at the truth.
[[nodiscard]] Estimator OracleMle();

struct Score {
  Estimator estimator;
  std::vector<double> errors;      // Against the closed-form kernel.
  std::vector<double> box_errors;  // Against the kernel normalised on the box.

  // K, the estimator, and the median and the largest of both errors.
  [[nodiscard]] io::Json Row(int parts) const;
};

struct TestSet {
  MixtureData data;
  Access access;
  int cases;
  std::uint64_t seed;

  [[nodiscard]] MixtureCase Case(std::int64_t index) const {
    Random random = CaseRandom(Split::kTest, seed, index);
    return DrawCase(data, access, random);
  }
  [[nodiscard]] std::vector<Score> Evaluate(const std::vector<Estimator>& estimators) const;

  // The input, the truth, the estimate and its error, for the case of median error.
  [[nodiscard]] std::vector<plot::Panel> MedianFigure(const Score& score) const;
};

// A trial's models, grouped by the cases that they were trained for.
struct Contest {
  TestSet test;
  std::vector<Estimator> estimators;
};

[[nodiscard]] std::vector<Contest> Contests(const Trial& trial, Access access);

// A table of the trial's models beside `reference`, and for each its figure, named after `prefix`.
[[nodiscard]] Results Compare(const Trial& trial, Access access, const Estimator& reference,
                              const std::string& title, const std::string& prefix);

}  // namespace condop::experiments
