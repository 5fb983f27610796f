// A distribution on the line, such as one conditional p(. | y): point masses, and a density that
// is linear between nodes. Every summary is exact for it.
#pragma once

#include <vector>

namespace condop::operators {

struct Interval {
  double lower = 0;
  double upper = 0;
};

struct Atom {
  double value = 0;
  double mass = 0;
};

class Univariate {
 public:
  // `nodes` increase strictly; `density` is non-negative, and is normalised here.
  // A single node is a point mass.
  Univariate(std::vector<double> nodes, std::vector<double> density);
  // With point masses, at increasing values. They and the density are normalised together.
  // There may be no nodes.
  Univariate(std::vector<double> nodes, std::vector<double> density, std::vector<Atom> atoms);

  // The continuous part's density.
  [[nodiscard]] double Pdf(double x) const;
  // P(X = x).
  [[nodiscard]] double Mass(double x) const;
  // P(X <= x).
  [[nodiscard]] double Cdf(double x) const;
  // The least x in the support with Cdf(x) >= probability. At a uniform number it is a draw.
  [[nodiscard]] double Quantile(double probability) const;
  [[nodiscard]] double Mean() const;
  // The heaviest point mass, unless it has under a tenth of the continuous part's probability.
  [[nodiscard]] double Mode() const;
  // The shortest set of at least this probability, as increasing intervals: point masses, heaviest
  // first and each an interval of no length, and then {x : p(x) >= c}.
  // Where the density is flat at c, the part on the left is taken, so that regions nest.
  [[nodiscard]] std::vector<Interval> HighestDensityRegion(double probability) const;

  [[nodiscard]] const std::vector<double>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<double>& density() const { return density_; }
  // The density's integral up to each node.
  [[nodiscard]] const std::vector<double>& cumulative() const { return cumulative_; }
  [[nodiscard]] const std::vector<Atom>& atoms() const { return atoms_; }

 private:
  [[nodiscard]] double ContinuousMass() const { return nodes_.empty() ? 0 : cumulative_.back(); }
  [[nodiscard]] double ContinuousCdf(double x) const;
  [[nodiscard]] double ContinuousQuantile(double mass) const;

  std::vector<double> nodes_;
  std::vector<double> density_;
  std::vector<double> cumulative_;
  std::vector<Atom> atoms_;
  std::vector<double> atoms_before_;  // The mass of the first k, for k up to all.
};

}  // namespace condop::operators
