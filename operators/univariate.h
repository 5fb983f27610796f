// A distribution on the line whose density is linear between nodes, such as one conditional
// p(. | y). Every summary is exact for that density, whose mass is the trapezoid rule's.
#pragma once

#include <vector>

namespace condop::operators {

struct Interval {
  double lower = 0;
  double upper = 0;
};

class Univariate {
 public:
  // `nodes` increase strictly; `density` is non-negative, and is normalised here.
  // A single node is a point mass.
  Univariate(std::vector<double> nodes, std::vector<double> density);

  // The continuous part's density.
  [[nodiscard]] double Pdf(double x) const;
  // P(X = x).
  [[nodiscard]] double Mass(double x) const;
  // P(X <= x).
  [[nodiscard]] double Cdf(double x) const;
  // The least x in the support with Cdf(x) >= probability. At a uniform number it is a draw.
  [[nodiscard]] double Quantile(double probability) const;
  [[nodiscard]] double Mean() const;
  [[nodiscard]] double Mode() const;
  // The shortest set of this probability, {x : p(x) >= c}, as increasing intervals.
  // Where the density is flat at c, the part on the left is taken, so that regions nest.
  [[nodiscard]] std::vector<Interval> HighestDensityRegion(double probability) const;

  [[nodiscard]] const std::vector<double>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<double>& density() const { return density_; }
  // The CDF at the nodes.
  [[nodiscard]] const std::vector<double>& cumulative() const { return cumulative_; }

 private:
  std::vector<double> nodes_;
  std::vector<double> density_;
  std::vector<double> cumulative_;
};

}  // namespace condop::operators
