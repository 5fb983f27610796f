#include "operators/univariate.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

#include "base/error.h"

namespace condop::operators {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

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

  [[nodiscard]] double Moment(double centre) const {
    return Mass() * (lower - centre) + (upper - lower) * (left + 2 * right) * (upper - lower) / 6;
  }
  // What rounding to multiples of `step` adds to that, by integrating the sawtooth by parts.
  [[nodiscard]] double Rounding(double step) const {
    const double width = (upper - lower) / step;
    const auto offset = [step](double x) { return x / step - std::round(x / step); };
    if (width < 1e-6) return -step * offset(std::midpoint(lower, upper)) * Mass();
    const double a = offset(lower);
    const double b = offset(upper);
    return step * step *
           (right * (1 - 12 * b * b) - left * (1 - 12 * a * a) -
            (right - left) / width * (b * (1 - 4 * b * b) - a * (1 - 4 * a * a))) /
           24;
  }
  // `from` and `to` overlap it.
  [[nodiscard]] Piece Within(double from, double to) const {
    return {std::max(lower, from), std::min(upper, to), from > lower ? At(from) : left,
            to < upper ? At(to) : right};
  }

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
  // A bisection without a branch to mispredict.
  std::size_t first = 0;
  for (std::size_t count = nodes.size() - 1; count > 1; count -= count / 2)
    first += count / 2 * static_cast<std::size_t>(nodes[first + count / 2] <= x);
  return first;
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

// {x : p(x) >= c} of this mass.
std::vector<Interval> LevelSet(const Univariate& distribution, double mass) {
  const Interval level = BracketLevel(distribution, mass);
  double lacking = mass;
  for (std::size_t i = 0; i + 1 < distribution.nodes().size(); ++i) {
    lacking -= PieceAt(distribution, i).Above(level.upper).Mass();
  }

  std::vector<Interval> region;
  for (std::size_t i = 0; i + 1 < distribution.nodes().size(); ++i) {
    const Piece piece = PieceAt(distribution, i);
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
  if (region.empty()) {
    // The peak is as narrow as the spacing of doubles.
    const std::vector<double>& density = distribution.density();
    const double peak = distribution.nodes()[std::ranges::max_element(density) - density.begin()];
    region = {{peak, peak}};
  }
  return region;
}

// Keeps the fewest that have this probability, and returns what they lack of it.
double KeepHeaviest(std::vector<Atom>& atoms, double probability) {
  std::ranges::stable_sort(atoms, std::greater(), &Atom::mass);
  auto end = atoms.begin();
  for (; end != atoms.end() && probability > 0; ++end) probability -= end->mass;
  atoms.erase(end, atoms.end());
  return probability;
}

}  // namespace

Univariate::Univariate(std::vector<double> nodes, std::vector<double> density)
    : Univariate(std::move(nodes), std::move(density), {}) {}

Univariate::Univariate(std::vector<double> nodes, std::vector<double> density,
                       std::vector<Atom> atoms)
    : nodes_(std::move(nodes)), density_(std::move(density)), atoms_(std::move(atoms)) {
  Require(nodes_.size() == density_.size(),
          "a distribution needs one density for each node, not {} for {}", density_.size(),
          nodes_.size());
  if (nodes_.size() == 1) {
    if (atoms_.empty()) atoms_ = {{nodes_[0], 1}};
    nodes_ = density_ = {};
  }
  cumulative_.resize(nodes_.size());
  bool valid = true;
  double total = 0;
  if (!nodes_.empty()) {
    // One pass, which the running sum alone holds up.
    double narrowest = kInfinity;
    double lowest = density_[0];
    const double* const x = nodes_.data();
    const double* const p = density_.data();
    for (std::size_t i = 1; double& through : std::span(cumulative_).subspan(1)) {
      const double width = x[i] - x[i - 1];
      narrowest = std::min(narrowest, width);
      lowest = std::min(lowest, p[i]);
      through = total += width * ((p[i - 1] + p[i]) * 0.5);
      ++i;
    }
    valid = narrowest > 0 && lowest >= 0 && !std::isnan(total);
  }
  Require(valid, "a distribution's nodes must increase, and its density must not be negative");
  if (total == 0) nodes_ = density_ = cumulative_ = {};
  std::erase_if(atoms_, [](const Atom& atom) { return atom.mass == 0; });
  for (std::size_t k = 0; k < atoms_.size(); ++k) {
    Require(std::isfinite(atoms_[k].value) && atoms_[k].mass > 0 &&
                (k == 0 || atoms_[k].value > atoms_[k - 1].value),
            "point masses must be positive, and at finite, increasing values");
    total += atoms_[k].mass;
  }
  Require(std::isnormal(total), "a distribution's mass must be positive and finite, not {}", total);
  const double scale = 1 / total;
  const std::ptrdiff_t below = std::ranges::lower_bound(cumulative_, total) - cumulative_.begin();
  Eigen::ArrayXd::Map(density_.data(), std::ssize(density_)) *= scale;
  Eigen::ArrayXd::Map(cumulative_.data(), below) *= scale;
  std::fill(cumulative_.begin() + below, cumulative_.end(), 1);
  atoms_before_ = {0};
  for (Atom& atom : atoms_) atoms_before_.push_back(atoms_before_.back() + (atom.mass /= total));
}

Univariate Univariate::On(Domain domain) && {
  domain_ = domain;
  return std::move(*this);
}

double Univariate::Rounded(double x) const {
  return whole() ? step() * std::ceil(x / step() - 0.5) + 0.0 : x;
}

double Univariate::Through(double x) const {
  return whole() ? step() * (std::floor(x / step()) + 0.5) : x;
}

double Univariate::Trace(double x) const {
  constexpr double kMass = 1e-8;
  if (!domain_ || !std::isfinite(x) || x < domain_->bounds.lower || x > domain_->bounds.upper)
    return 0;
  const double centre = Quantile(0.5);
  double scale = std::max(step(), Quantile(0.999) - Quantile(0.001));
  if (scale == 0) scale = centre == 0 ? 1 : std::abs(centre);
  return std::max(kMass / (std::numbers::pi * scale * (1 + std::pow((x - centre) / scale, 2))),
                  std::numeric_limits<double>::min());
}

double Univariate::Pdf(double x) const {
  if (whole()) return 0;
  const bool outside = nodes_.empty() || x < nodes_.front() || x > nodes_.back();
  if (outside && Mass(x) > 0) return 0;
  return std::max(outside ? 0 : PieceAt(*this, Locate(nodes_, x)).At(x), Trace(x));
}

double Univariate::Mass(double x) const {
  const auto atom = std::ranges::lower_bound(atoms_, x, {}, &Atom::value);
  const double own = atom != atoms_.end() && atom->value == x ? atom->mass : 0;
  if (!whole() || x != std::round(x)) return own;
  const double rounded = x == Rounded(x) ? ContinuousMass(x - step() / 2, x + step() / 2) : 0;
  return std::max(own + rounded, Trace(x));
}

double Univariate::ContinuousMass(double lower, double upper) const {
  if (nodes_.empty() || upper <= nodes_.front() || lower >= nodes_.back()) return 0;
  double mass = 0;
  for (std::size_t i = Locate(nodes_, lower); i + 1 < nodes_.size() && nodes_[i] < upper; ++i)
    mass += PieceAt(*this, i).Within(lower, upper).Mass();
  return mass;
}

std::vector<Atom> Univariate::Atoms(double lower, double upper) const {
  std::vector<double> values;
  for (const Atom& atom : atoms_) values.push_back(atom.value);
  if (whole() && !nodes_.empty()) {
    const double first = Rounded(std::max(lower, std::nextafter(nodes_.front(), kInfinity)));
    const double count = (Rounded(std::min(upper, nodes_.back())) - first) / step();
    Require(count <= 1e6, "there are over a million whole numbers to list");
    for (int k = 0; k <= count; ++k) values.push_back(first + k * step());
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }
  std::vector<Atom> atoms;
  for (const double x : values) {
    if (x >= lower && x <= upper) atoms.push_back({x, Mass(x)});
  }
  return atoms;
}

double Univariate::ContinuousCdf(double x) const {
  if (nodes_.empty() || x <= nodes_.front()) return 0;
  if (x >= nodes_.back()) return cumulative_.back();
  const std::size_t i = Locate(nodes_, x);
  const Piece piece = PieceAt(*this, i);
  // From the end where the density is lower: then every term grows, and rounding keeps the order.
  const double width = piece.upper - piece.lower;
  const bool rising = piece.right >= piece.left;
  const double t = (rising ? x - piece.lower : piece.upper - x) / width;
  const double mass =
      width * t * (std::min(piece.left, piece.right) + std::abs(piece.right - piece.left) * t / 2);
  return std::clamp(rising ? cumulative_[i] + mass : cumulative_[i + 1] - mass, cumulative_[i],
                    cumulative_[i + 1]);
}

double Univariate::Cdf(double x) const {
  Require(!std::isnan(x), "the CDF is undefined at NaN");
  return UnroundedCdf(Through(x));
}

double Univariate::Above(double x) const {
  const double below = Cdf(x);
  if (below < 0.99) return 1 - below;
  double mass = ContinuousMass(Through(x), kInfinity);
  for (const Atom& atom : atoms_) mass += atom.value > x ? atom.mass : 0;
  return mass;
}

double Univariate::UnroundedCdf(double x) const {
  const std::size_t passed = std::ranges::upper_bound(atoms_, x, {}, &Atom::value) - atoms_.begin();
  if (passed == atoms_.size() && (nodes_.empty() || x >= nodes_.back())) return 1;
  return std::min(1.0, atoms_before_[passed] + ContinuousCdf(x));
}

double Univariate::ContinuousQuantile(double mass) const {
  mass = std::clamp(mass, 0.0, ContinuousMass());
  const auto end = mass > 0 ? std::ranges::lower_bound(cumulative_, mass)
                            : std::ranges::upper_bound(cumulative_, 0.0);
  const std::size_t i = end - cumulative_.begin() - 1;
  const Piece piece = PieceAt(*this, i);
  const double share = (mass - cumulative_[i]) / (cumulative_[i + 1] - cumulative_[i]);
  if (share == 0) return piece.lower;
  // Solves 2 a t + (1 - 2 a) t^2 = share, in the form that does not cancel.
  const double a = piece.left / (piece.left + piece.right);
  const double t = share / (a + std::sqrt(std::max(0.0, a * a + (1 - 2 * a) * share)));
  return std::lerp(piece.lower, piece.upper, std::min(t, 1.0));
}

double Univariate::Quantile(double probability) const {
  Require(probability >= 0 && probability <= 1, "the probability {} is not in [0, 1]", probability);
  const auto next = std::ranges::partition_point(
      atoms_, [&](const Atom& atom) { return UnroundedCdf(atom.value) < probability; });
  const double rest = probability - atoms_before_[next - atoms_.begin()];
  if (next != atoms_.end() && rest >= ContinuousCdf(next->value)) return next->value;
  double x = ContinuousQuantile(rest);
  // The lowest node may be the very edge of its whole number's interval.
  if (whole()) x = Rounded(std::max(x, nodes_.front() + 1e-6 * step()));
  if (next != atoms_.end()) x = std::min(x, next->value);
  return next == atoms_.begin() ? x : std::max(x, std::prev(next)->value);
}

double Univariate::MomentAbove(double from, double centre) const {
  double sum = 0;
  const double unit = step();
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) {
    if (nodes_[i + 1] <= from) continue;
    Piece piece = PieceAt(*this, i);
    if (piece.lower < from) piece = piece.Within(from, kInfinity);
    sum += piece.Moment(centre) + (unit > 0 ? piece.Rounding(unit) : 0);
  }
  for (const auto& [value, mass] : atoms_) sum += value > from ? mass * (value - centre) : 0;
  return sum;
}

double Univariate::Mean() const {
  // About the median, so that a large offset costs no digits.
  const double centre = Quantile(0.5);
  return centre + MomentAbove(-kInfinity, centre);
}

double Univariate::Shortfall(double probability) const {
  Require(probability >= 0 && probability < 1, "the probability {} is not in [0, 1)", probability);
  if (probability == 0) return Mean();
  const double quantile = Quantile(probability);
  return quantile + MomentAbove(Through(quantile), quantile) / (1 - probability);
}

double Univariate::Mode() const {
  if (whole()) {
    std::vector<double> candidates = nodes_;
    for (const Atom& atom : atoms_) candidates.push_back(atom.value);
    Atom best;
    double last = NAN;
    for (double x : candidates) {
      x = Rounded(x);
      if (std::exchange(last, x) != x && Mass(x) > best.mass) best = {x, Mass(x)};
    }
    return best.value;
  }
  const auto heaviest = std::ranges::max_element(atoms_, {}, &Atom::mass);
  if (heaviest != atoms_.end() && heaviest->mass >= ContinuousMass() / 10) return heaviest->value;
  const double peak = Eigen::ArrayXd::Map(density_.data(), std::ssize(density_)).maxCoeff();
  return nodes_[std::ranges::find(density_, peak) - density_.begin()];
}

std::vector<Interval> Univariate::WholeRegion(Interval range, double probability) const {
  std::vector<Atom> taken = Atoms(range.lower, range.upper);
  KeepHeaviest(taken, probability);
  std::ranges::sort(taken, {}, &Atom::value);
  std::vector<Interval> region;
  for (const Atom& atom : taken) {
    if (region.empty() || region.back().upper + step() < atom.value) region.push_back({atom.value});
    region.back().upper = atom.value;
  }
  return region;
}

std::vector<Interval> Univariate::HighestDensityRegion(double probability) const {
  Require(probability > 0 && probability < 1, "the probability {} is not in (0, 1)", probability);
  if (whole() && !nodes_.empty()) {
    // Among more values than these, rounding the density's own region is as good.
    constexpr double kMostValues = 4096;
    const double tail = (1 - probability) / 1000;
    const Interval range{Quantile(tail), Quantile(1 - tail)};
    if (range.upper - range.lower < kMostValues * step()) return WholeRegion(range, probability);
  }
  std::vector<Atom> taken = atoms_;
  probability = KeepHeaviest(taken, probability);

  std::vector<Interval> region;
  if (probability > 0 && !nodes_.empty()) region = LevelSet(*this, probability);
  for (auto& [lower, upper] : region) {
    if (whole()) lower = std::max(Rounded(lower), Quantile(0));
    upper = std::max(lower, Rounded(upper));
  }
  std::erase_if(taken, [&](const Atom& atom) {
    return std::ranges::any_of(region, [&](Interval part) {
      return part.lower <= atom.value && atom.value <= part.upper;
    });
  });
  for (const Atom& atom : taken) region.push_back({atom.value, atom.value});
  std::ranges::sort(region, {}, &Interval::lower);
  return region;
}

}  // namespace condop::operators
