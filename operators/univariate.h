// A distribution on the line, such as one conditional p(. | y): point masses, and a density that
// is linear between nodes. For counts, the density's part is rounded. Every summary is exact for
// it.
#pragma once

#include <optional>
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

// The values that a variable may take.
struct Domain {
  Interval bounds;
  // If positive, it takes whole numbers alone, and all but a trace lies on multiples of this one.
  double step = 0;
};

class Univariate {
 public:
  // `nodes` increase strictly; `density` is non-negative, and is normalised here.
  // A single node is a point mass.
  Univariate(std::vector<double> nodes, std::vector<double> density);
  // With point masses, at increasing values. They and the density are normalised together.
  // There may be no nodes.
  Univariate(std::vector<double> nodes, std::vector<double> density, std::vector<Atom> atoms);

  // The same, rounded to the domain's step, and with no value of the domain impossible: Pdf, or
  // Mass for whole numbers, is at least a Cauchy density of total mass 1e-8. No other summary sees
  // that.
  [[nodiscard]] Univariate On(Domain domain) &&;

  // The continuous part's density. It is 0 for whole numbers.
  [[nodiscard]] double Pdf(double x) const;
  // P(X = x).
  [[nodiscard]] double Mass(double x) const;
  // P(X <= x).
  [[nodiscard]] double Cdf(double x) const;
  // P(X > x), with a small relative error in the tail.
  [[nodiscard]] double Above(double x) const;
  // The least x in the support with Cdf(x) >= probability. At a uniform number it is a draw.
  [[nodiscard]] double Quantile(double probability) const;
  [[nodiscard]] double Mean() const;
  // The expected shortfall: the mean of Quantile(q) over q from `probability` to 1.
  [[nodiscard]] double Shortfall(double probability) const;
  // The heaviest point mass, unless it has under a tenth of the continuous part's probability.
  [[nodiscard]] double Mode() const;
  // The shortest set of at least this probability, as increasing intervals: point masses, heaviest
  // first and each an interval of no length, and then {x : p(x) >= c}.
  // Where the density is flat at c, the part on the left is taken, so that regions nest.
  [[nodiscard]] std::vector<Interval> HighestDensityRegion(double probability) const;

  // Every value in this range that has more than a trace of mass. There may be at most a million.
  [[nodiscard]] std::vector<Atom> Atoms(double lower, double upper) const;

  [[nodiscard]] bool whole() const { return step() > 0; }
  [[nodiscard]] double step() const { return domain_ ? domain_->step : 0; }
  // These four are before any rounding.
  [[nodiscard]] const std::vector<double>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<double>& density() const { return density_; }
  // The density's integral up to each node.
  [[nodiscard]] const std::vector<double>& cumulative() const { return cumulative_; }
  [[nodiscard]] const std::vector<Atom>& atoms() const { return atoms_; }

 private:
  [[nodiscard]] double ContinuousMass() const { return nodes_.empty() ? 0 : cumulative_.back(); }
  [[nodiscard]] double ContinuousCdf(double x) const;
  [[nodiscard]] double ContinuousQuantile(double mass) const;
  [[nodiscard]] double ContinuousMass(double lower, double upper) const;
  [[nodiscard]] double UnroundedCdf(double x) const;
  [[nodiscard]] double Rounded(double x) const;
  // The greatest unrounded value that counts as at most x.
  [[nodiscard]] double Through(double x) const;
  [[nodiscard]] double Trace(double x) const;
  // E[(X - centre) 1(X > from)].
  [[nodiscard]] double MomentAbove(double from, double centre) const;
  [[nodiscard]] std::vector<Interval> WholeRegion(Interval range, double probability) const;

  std::vector<double> nodes_;
  std::vector<double> density_;
  std::vector<double> cumulative_;
  std::vector<Atom> atoms_;
  std::vector<double> atoms_before_;  // The mass of the first k, for k up to all.
  std::optional<Domain> domain_;
};

}  // namespace condop::operators
