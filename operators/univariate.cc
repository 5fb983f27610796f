#include "operators/univariate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"

namespace condop::operators {
namespace {

// The density between two neighbouring nodes.
struct Piece {
  double lower;
  double upper;
  double left;
  double right;

  [[nodiscard]] double At(double x) const {
    return std::lerp(left, right, (x - lower) / (upper - lower));
  }
  [[nodiscard]] double Mass() const { return (upper - lower) * (left + right) / 2; }

  // The part where the density exceeds `level`; it may be empty.
  [[nodiscard]] Piece Above(double level) const {
    if (left > level && right > level) return *this;
    if (left <= level && right <= level) return {lower, lower, 0, 0};
    const double crossing = std::lerp(lower, upper, (level - left) / (right - left));
    return left > level ? Piece{lower, crossing, left, level}
                        : Piece{crossing, upper, level, right};
  }
};

Piece PieceAt(const Univariate& distribution, std::size_t i) {
  return {distribution.nodes()[i], distribution.nodes()[i + 1], distribution.density()[i],
          distribution.density()[i + 1]};
}

// The piece that holds x, for x within the nodes.
std::size_t Locate(const std::vector<double>& nodes, double x) {
  return std::upper_bound(nodes.begin() + 1, nodes.end() - 1, x) - nodes.begin() - 1;
}

// Levels that bracket the region's, by bisection. Pieces wholly to one side of the bracket
// drop out as it narrows, which keeps the cost near one pass.
Interval BracketLevel(const Univariate& distribution, double probability) {
  std::vector<Piece> open;
  for (std::size_t i = 0; i + 1 < distribution.nodes().size(); ++i) {
    open.push_back(PieceAt(distribution, i));
  }
  Interval level{0, std::ranges::max(distribution.density())};
  double settled = 0;
  while (level.upper - level.lower > 1e-12 * level.upper) {
    const double middle = std::midpoint(level.lower, level.upper);
    if (middle <= level.lower || middle >= level.upper) break;
    double mass = settled;
    for (const Piece& piece : open) mass += piece.Above(middle).Mass();
    (mass >= probability ? level.lower : level.upper) = middle;
    std::erase_if(open, [&](const Piece& piece) {
      const bool inside = std::min(piece.left, piece.right) > level.upper;
      if (inside) settled += piece.Mass();
      return inside || std::max(piece.left, piece.right) < level.lower;
    });
  }
  return level;
}

}  // namespace

Univariate::Univariate(std::vector<double> nodes, std::vector<double> density)
    : nodes_(std::move(nodes)), density_(std::move(density)), cumulative_(nodes_.size()) {
  Require(!nodes_.empty() && nodes_.size() == density_.size(),
          "a distribution needs one density for each node, not {} for {}", density_.size(),
          nodes_.size());
  if (nodes_.size() == 1) {
    Require(std::isfinite(nodes_[0]), "a point mass must be at a finite value");
    density_ = {0};
    cumulative_ = {1};
    return;
  }
  bool valid = density_[0] >= 0;
  double total = 0;
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) {
    const Piece piece = PieceAt(*this, i);
    valid = valid && piece.upper > piece.lower && piece.right >= 0;
    cumulative_[i + 1] = total += piece.Mass();
  }
  Require(valid, "a distribution's nodes must increase, and its density must not be negative");
  Require(std::isnormal(total), "a distribution's mass must be positive and finite, not {}", total);
  const double scale = 1 / total;
  for (double& value : density_) value *= scale;
  for (double& value : cumulative_) value = value == total ? 1 : value * scale;
}

double Univariate::Pdf(double x) const {
  if (nodes_.size() == 1 || x < nodes_.front() || x > nodes_.back()) return 0;
  return PieceAt(*this, Locate(nodes_, x)).At(x);
}

double Univariate::Mass(double x) const { return nodes_.size() == 1 && x == nodes_[0] ? 1 : 0; }

double Univariate::Cdf(double x) const {
  Require(!std::isnan(x), "the CDF is undefined at NaN");
  if (x >= nodes_.back()) return 1;
  if (x <= nodes_.front()) return 0;
  const std::size_t i = Locate(nodes_, x);
  const Piece piece = PieceAt(*this, i);
  return std::min(cumulative_[i] + Piece{piece.lower, x, piece.left, piece.At(x)}.Mass(),
                  cumulative_[i + 1]);
}

double Univariate::Quantile(double probability) const {
  Require(probability >= 0 && probability <= 1, "the probability {} is not in [0, 1]", probability);
  if (nodes_.size() == 1) return nodes_[0];
  const auto end = probability > 0 ? std::ranges::lower_bound(cumulative_, probability)
                                   : std::ranges::upper_bound(cumulative_, 0.0);
  const std::size_t i = end - cumulative_.begin() - 1;
  const Piece piece = PieceAt(*this, i);
  const double share = (probability - cumulative_[i]) / (cumulative_[i + 1] - cumulative_[i]);
  if (share == 0) return piece.lower;
  // Solves 2 a t + (1 - 2 a) t^2 = share, in the form that does not cancel.
  const double a = piece.left / (piece.left + piece.right);
  const double t = share / (a + std::sqrt(std::max(0.0, a * a + (1 - 2 * a) * share)));
  return std::lerp(piece.lower, piece.upper, std::min(t, 1.0));
}

double Univariate::Mean() const {
  // About the median, so that a large offset costs no digits.
  const double centre = Quantile(0.5);
  double sum = 0;
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) {
    const Piece p = PieceAt(*this, i);
    const double width = p.upper - p.lower;
    sum += p.Mass() * (p.lower - centre) + width * (p.left + 2 * p.right) * width * (1.0 / 6);
  }
  return centre + sum;
}

double Univariate::Mode() const {
  return nodes_[std::ranges::max_element(density_) - density_.begin()];
}

std::vector<Interval> Univariate::HighestDensityRegion(double probability) const {
  Require(probability > 0 && probability < 1, "the probability {} is not in (0, 1)", probability);
  if (nodes_.size() == 1) return {{nodes_[0], nodes_[0]}};
  const Interval level = BracketLevel(*this, probability);
  double lacking = probability;
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) {
    lacking -= PieceAt(*this, i).Above(level.upper).Mass();
  }

  std::vector<Interval> region;
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) {
    const Piece piece = PieceAt(*this, i);
    Piece part = piece.Above(level.upper);
    const bool flat = std::min(piece.left, piece.right) > level.lower && part.Mass() == 0;
    if (flat && lacking > 1e-12) {
      part = piece;
      part.upper = std::lerp(piece.lower, piece.upper, std::min(1.0, lacking / piece.Mass()));
      lacking -= part.Mass();
    }
    if (part.upper <= part.lower) continue;
    if (region.empty() || region.back().upper < part.lower) region.push_back({part.lower, 0});
    region.back().upper = part.upper;
  }
  return region;
}

}  // namespace condop::operators
