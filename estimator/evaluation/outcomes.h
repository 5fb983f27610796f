// What a forecast said of a row that it had not seen. With F its CDF, the PIT is
//
//   F(x) - U P(X = x),
//
// for uniform U. It is uniform if the forecast is right.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "estimator/conditional.h"
#include "estimator/evaluation/scorer.h"

namespace condop::estimator {

inline constexpr std::size_t kMostMasses = 4;

struct Outcome {
  Point given;
  double target = 0;
  double weight = 0;
  std::int64_t unit = 0;
  double pit = 0;
  double mean = 0;
  double variance = 0;
  std::array<double, kMostMasses> masses = {};  // Of the forecaster's common values.
  std::array<Scores, 3> scores;                 // Ours, the plug-in's and the unconditional's.
  std::vector<double> worth;
};

class Forecaster {
 public:
  // `samples` are the whole table, and canonical.
  Forecaster(const Samples& samples, std::vector<bool> category, Fitter fit);

  // Fits `training`, and adds an outcome for each of these rows of `test`. About `valued` of them
  // also get the worth of each given.
  void Forecast(Samples training, const Samples& test, std::span<const std::int64_t> rows,
                const Units& units, std::int64_t valued);

  [[nodiscard]] const std::vector<Outcome>& outcomes() const { return outcomes_; }
  // The commonest targets, and whether some forecast had a point mass at each.
  [[nodiscard]] const std::vector<double>& common() const { return common_; }
  [[nodiscard]] bool HasMass(std::size_t k) const { return has_mass_[k]; }

 private:
  void Describe(const operators::Univariate& forecast, double resolution, Outcome& outcome) const;
  [[nodiscard]] std::vector<double> Worth(const Conditional& fitted, const Outcome& outcome) const;

  std::vector<bool> category_;
  Fitter fit_;
  Scorer scorer_;
  operators::Interval range_;
  std::vector<double> common_;
  std::array<bool, kMostMasses> has_mass_ = {};
  std::vector<Outcome> outcomes_;
};

}  // namespace condop::estimator
