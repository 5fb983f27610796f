// What a table model says at one value of the givens.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "estimator/bands.h"
#include "operators/univariate.h"

namespace condop::estimator {

enum class Status : std::uint8_t {
  kOk,
  kExtrapolated,  // No rows lie near. The numbers are finite, but little supports them.
  kMissing,       // No given has a value.
};

// ok, extrapolated or missing.
[[nodiscard]] std::string_view StatusName(Status status);

// Each number is NaN if the status is kMissing, or if its argument is NaN.
struct Answer {
  Status status = Status::kMissing;
  std::optional<operators::Univariate> distribution;
  std::optional<Band> band;  // If one was asked for.

  [[nodiscard]] double Mean() const;
  [[nodiscard]] double Mode() const;
  [[nodiscard]] double Quantile(double probability) const;
  // The mean beyond that quantile.
  [[nodiscard]] double Shortfall(double probability) const;
  // Empty if the status is kMissing.
  [[nodiscard]] std::vector<operators::Interval> HighestDensityRegion(double probability) const;

  // These take an x that is a point mass but for rounding to float32 as that point mass.
  [[nodiscard]] double Pdf(double x) const;
  [[nodiscard]] double Mass(double x) const;
  [[nodiscard]] double Cdf(double x) const;
  // P(X > x).
  [[nodiscard]] double Above(double x) const;
  // The normal quantile of P(X < x) + P(X = x) / 2. It is at most about 37.5 in size.
  [[nodiscard]] double ZScore(double x) const;
  // Pdf or, for whole numbers, their histogram: the nearest one's probability per unit.
  [[nodiscard]] double Height(double x) const;
  // The logarithm of Mass at a point mass, and else of Pdf.
  [[nodiscard]] double LogLikelihood(double x) const;

  [[nodiscard]] operators::Interval MeanBand() const;
  [[nodiscard]] operators::Interval QuantileBand(double probability) const;
  [[nodiscard]] operators::Interval PdfBand(double x) const;
  [[nodiscard]] operators::Interval MassBand(double x) const;
  [[nodiscard]] operators::Interval HeightBand(double x) const;
};

}  // namespace condop::estimator
