#include "estimator/answer.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "densities/sample_statistics.h"

namespace condop::estimator {
namespace {

using operators::Interval;

constexpr Interval kUnknown = {NAN, NAN};

double Snapped(const operators::Univariate& distribution, double x) {
  const std::vector<operators::Atom>& atoms = distribution.atoms();
  // Larger numbers than this are whole in a float32, and so may be meant exactly.
  if (atoms.empty() || !(std::abs(x) < 0x1p23)) return x;
  const auto single = [](double value) { return static_cast<double>(static_cast<float>(value)); };
  const auto next = std::ranges::lower_bound(atoms, x, {}, &operators::Atom::value);
  for (const auto atom : {std::min(next, atoms.end() - 1), std::max(next, atoms.begin() + 1) - 1}) {
    if (atom->value == x) return x;
    const bool whole = atom->value == std::round(atom->value) || x == std::round(x);
    if (!whole && std::abs(atom->value) < 0x1p23 &&
        (single(atom->value) == x || atom->value == single(x)))
      return atom->value;
  }
  return x;
}

double NearestWhole(const operators::Univariate& distribution, double x) {
  return distribution.step() * std::round(x / distribution.step());
}

}  // namespace

std::string_view StatusName(Status status) {
  return status == Status::kOk             ? "ok"
         : status == Status::kExtrapolated ? "extrapolated"
                                           : "missing";
}

double Answer::Mean() const { return distribution ? distribution->Mean() : NAN; }

double Answer::Mode() const { return distribution ? distribution->Mode() : NAN; }

double Answer::Quantile(double probability) const {
  return distribution && !std::isnan(probability) ? distribution->Quantile(probability) : NAN;
}

double Answer::Shortfall(double probability) const {
  return distribution && !std::isnan(probability) ? distribution->Shortfall(probability) : NAN;
}

std::vector<Interval> Answer::HighestDensityRegion(double probability) const {
  return distribution ? distribution->HighestDensityRegion(probability) : std::vector<Interval>();
}

double Answer::Pdf(double x) const {
  return distribution && !std::isnan(x) ? distribution->Pdf(Snapped(*distribution, x)) : NAN;
}

double Answer::Mass(double x) const {
  return distribution && !std::isnan(x) ? distribution->Mass(Snapped(*distribution, x)) : NAN;
}

double Answer::Cdf(double x) const {
  return distribution && !std::isnan(x) ? distribution->Cdf(Snapped(*distribution, x)) : NAN;
}

double Answer::Above(double x) const {
  return distribution && !std::isnan(x) ? distribution->Above(Snapped(*distribution, x)) : NAN;
}

double Answer::ZScore(double x) const {
  if (!distribution || std::isnan(x)) return NAN;
  // From the nearer end, where no digits cancel.
  const double half = Mass(x) / 2;
  const double below = std::max(Cdf(x) - half, half);
  const double above = Above(x) + half;
  const double z = densities::NormalQuantile(
      std::max(std::min(below, above), std::numeric_limits<double>::min()));
  return (below < above ? z : -z) + 0.0;
}

double Answer::Height(double x) const {
  if (!distribution || !distribution->whole()) return Pdf(x);
  return Mass(NearestWhole(*distribution, x)) / distribution->step();
}

double Answer::LogLikelihood(double x) const {
  const double mass = Mass(x);
  return std::log(mass > 0 ? mass : Pdf(x));
}

Interval Answer::MeanBand() const { return band ? band->Mean() : kUnknown; }

Interval Answer::QuantileBand(double probability) const {
  return band && !std::isnan(probability) ? band->Quantile(probability) : kUnknown;
}

Interval Answer::PdfBand(double x) const {
  return band && !std::isnan(x) ? band->Pdf(Snapped(*distribution, x)) : kUnknown;
}

Interval Answer::MassBand(double x) const {
  return band && !std::isnan(x) ? band->Mass(Snapped(*distribution, x)) : kUnknown;
}

Interval Answer::HeightBand(double x) const {
  if (!distribution || !distribution->whole()) return PdfBand(x);
  const auto [lower, upper] = MassBand(NearestWhole(*distribution, x));
  return {lower / distribution->step(), upper / distribution->step()};
}

}  // namespace condop::estimator
