#include "experiments/pretraining/processes.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "experiments/pretraining/shapes.h"

namespace condop::experiments {
namespace {

using Axis = double Row::*;

// Rough quantiles of one axis, from a few draws.
class Pilot {
 public:
  Pilot(const Draw& draw, Axis axis, Random& random) {
    for (double& value : values_) value = draw(random).*axis;
    std::ranges::sort(values_);
  }

  [[nodiscard]] double Quantile(double level) const {
    return values_[std::lround(level * static_cast<double>(values_.size() - 1))];
  }
  [[nodiscard]] double Spread() const { return (Quantile(0.9) - Quantile(0.1)) / 2.56 + 1e-12; }

 private:
  std::array<double, 100> values_{};
};

// Passes one axis of every draw through `map`.
template <class Map>
void Apply(Draw& draw, Axis axis, Map map) {
  draw = [inner = std::move(draw), axis, map = std::move(map)](Random& r) {
    Row row = inner(r);
    row.*axis = map(row.*axis, r);
    return row;
  };
}

void Standardise(Draw& draw, Axis axis, Random& random) {
  const Pilot pilot(draw, axis, random);
  Apply(draw, axis, [centre = pilot.Quantile(0.5), spread = pilot.Spread()](double v, Random&) {
    return (v - centre) / spread;
  });
}

void Exponentiate(Draw& draw, Axis axis, double rate) {
  Apply(draw, axis, [rate](double v, Random&) {
    // Softened far out, where heavy tails would overflow.
    return std::exp(rate * v / std::sqrt(std::sqrt(1 + v * v / 64)) / (1 + std::abs(v) / 100)) /
           rate;
  });
}

void Bend(Draw& draw, Axis axis, Random& random) {
  const int kind = random.Pick(std::array{0.55, 0.23, 0.08, 0.14});
  if (kind == 1) {
    Exponentiate(draw, axis, random.LogUniform(0.15, random.Chance(0.1) ? 4 : 1.5));
  } else if (kind == 2) {
    Apply(draw, axis,
          [rate = random.LogUniform(0.3, 1.5), shift = random.Normal()](double v, Random&) {
            return std::tanh(rate * (v + shift));
          });
  } else if (kind == 3) {
    Apply(draw, axis, [curve = Curve::Increasing(random)](double v, Random&) { return curve(v); });
  }
}

void Contaminate(Draw& draw, Axis axis, Random& random) {
  const bool replace = random.Chance(0.5);
  Apply(draw, axis,
        [replace, share = random.LogUniform(0.002, 0.06), size = random.LogUniform(0.8, 4),
         noise = RandomNoise(random)](double v, Random& r) {
          return r.Chance(share) ? (replace ? 0 : v) + size * noise(r) : v;
        });
}

// Truncates, censors, reflects or zero-inflates the target at a low quantile.
void Limit(Draw& draw, Random& random) {
  const int kind = random.Pick(std::array{0.45, 0.27, 0.1, 0.18});
  const double side = random.Sign();
  const double level =
      kind == 3 ? random.Uniform(0, 0.3) : random.LogUniform(0.02, kind == 1 ? 0.75 : 0.4);
  const double limit = Pilot(draw, &Row::target, random).Quantile(side > 0 ? level : 1 - level);
  const auto logit = [offset = random.Normal() - 0.5, size = random.LogUniform(0.1, 2),
                      curve = Curve(random)](double y) {
    return offset + size * curve(std::tanh(y / 3) * 3);
  };
  draw = [inner = std::move(draw), kind, side, limit, logit](Random& r) {
    Row s = inner(r);
    const auto outside = [&] { return side * (s.target - limit) < 0; };
    for (int tries = 0; kind == 0 && outside() && tries < 50; ++tries) s = inner(r);
    const bool zero = kind == 3 && r.Chance(1 / (1 + std::exp(-logit(s.given))));
    if (outside() || zero) s.target = kind == 2 ? 2 * limit - s.target : limit;
    return s;
  };
}

// A share of the values is drawn to round numbers.
void Heap(Draw& draw, Axis axis, Random& random) {
  const double step = Pilot(draw, axis, random).Spread() * random.LogUniform(0.15, 1);
  Apply(draw, axis,
        [step, share = random.Uniform(0.1, 0.6), width = random.Uniform(0, 0.15)](double v,
                                                                                  Random& r) {
          return r.Chance(share) ? step * (std::round(v / step) - width * std::log(r.Uniform()))
                                 : v;
        });
}

void Distort(Draw& draw, std::span<const Axis> axes, Random& random) {
  for (const Axis axis : axes) {
    if (random.Chance(axis == axes[0] ? 0.16 : 0.08)) Contaminate(draw, axis, random);
  }
  if (random.Chance(0.14)) {
    // All axes logarithmic, as with power laws.
    const double rate = random.LogUniform(0.25, 1.3);
    for (const Axis axis : axes) {
      const double side = axis == axes[0] || random.Chance(0.8) ? 1 : -1;
      Exponentiate(draw, axis, side * rate * random.LogUniform(0.75, 1.3));
    }
  } else {
    for (const Axis axis : axes) Bend(draw, axis, random);
  }
  if (random.Chance(0.26)) Limit(draw, random);
  if (random.Chance(0.04)) Limit(draw, random);
  for (const Axis axis : axes) {
    if (random.Chance(axis == axes[0] ? 0.02 : 0.05)) Heap(draw, axis, random);
    if (!random.Chance(0.015)) continue;
    Apply(draw, axis, [wild = random.LogUniform(1e2, 1e9)](double v, Random& r) {
      return r.Chance(0.002) ? wild : v;
    });
  }
}

// Cuts an axis into levels of uneven sizes, each of which may shift the target in its own way.
void Categorise(Draw& draw, Axis axis, Random& random) {
  const auto levels = static_cast<int>(random.LogUniform(2, random.Chance(0.25) ? 400 : 12));
  const double effect = random.Chance(0.5) ? random.LogUniform(0.05, 1.5) : 0;
  const Pilot pilot(draw, axis, random);
  std::vector<double> cuts;
  // Every level may differ, or only a few; and in spread as well.
  const double share = random.Chance(0.2) ? random.LogUniform(0.01, 0.3) : 1;
  const double variety = random.Chance(0.3) ? random.LogUniform(0.1, 0.8) : 0;
  std::vector<double> shifts = {0};
  std::vector<double> scales = {1};
  for (int k = 1; k < levels; ++k) {
    cuts.push_back(pilot.Quantile(random.Uniform(0.02, 0.98)) + 0.05 * random.Normal());
    shifts.push_back(random.Chance(share) ? effect / std::sqrt(share) * random.Normal() : 0);
    scales.push_back(std::exp(variety * random.Normal()));
  }
  std::ranges::sort(cuts);
  draw = [inner = std::move(draw), axis, cuts, shifts, scales](Random& r) {
    Row row = inner(r);
    const std::ptrdiff_t level = std::ranges::lower_bound(cuts, row.*axis) - cuts.begin();
    row.*axis = static_cast<double>(level);
    row.target = shifts[level] + scales[level] * row.target;
    return row;
  };
}

// Puts the target in units of its rounding step.
void Round(Draw& draw, Random& random) {
  const bool coarse = random.Chance(0.2);
  const double step = Pilot(draw, &Row::target, random).Spread() *
                      (coarse ? random.LogUniform(0.4, 5) : random.LogUniform(0.01, 0.5));
  // Codes for classes have no order.
  const double scramble = coarse && random.Chance(0.25) ? random.Integer(2, 5) : 0;
  Apply(draw, &Row::target, [step, scramble, phase = random.Uniform()](double v, Random&) {
    const double steps = v / step + phase;
    return scramble == 0 ? steps
                         : std::fmod(scramble * std::clamp(std::round(steps) + 3, 0.0, 6.0), 7);
  });
}

// By the gamma waiting time of a part of its events, as long as they are many.
double Poisson(double mean, Random& r) {
  double count = 0;
  while (mean > 30) {
    const double events = std::floor(mean - 4 * std::sqrt(mean));
    mean -= r.Gamma(events);
    count += events;
  }
  double left = std::exp(mean) * r.Uniform();
  while (left > 1) {
    ++count;
    left *= r.Uniform();
  }
  return count;
}

// A generalised linear model in place of the target: counts, events, or amounts that may be zero.
// Returns whether it is whole. Counts are spread evenly over their rounding.
bool Respond(Draw& draw, int givens, Random& random) {
  enum Kind : std::uint8_t { kCounts, kEvents, kAmounts };
  const auto kind = static_cast<Kind>(random.Pick(std::array{0.5, 0.15, 0.35}));
  const auto predictor = [&](double offset, double most) {
    return [offset, size = random.Chance(0.1) ? 0 : random.LogUniform(0.08, most),
            other = givens == 1 ? 0 : 0.7 * random.Normal(), first = Curve(random),
            second = Curve(random)](const Row& row) {
      return offset + 6 * std::tanh(size * (first(row.given) + other * second(row.second)) / 6);
    };
  };
  const auto log_mean =
      predictor(kind == kEvents ? random.Uniform(-6, 0.5) : random.Uniform(-2.5, 5), 1.6);
  const auto logit = predictor(random.Uniform(-3.5, 2), 1.5);
  const bool inflated = kind != kEvents && random.Chance(kind == kCounts ? 0.2 : 0.5);
  const double shape = kind == kCounts && random.Chance(0.4) ? 0 : random.LogUniform(0.4, 15);
  const double sigma = random.Chance(0.5) ? random.LogUniform(0.2, 1.8) : 0;
  // The old target is left in as a hidden cause, which also brings any effects of levels.
  const double hidden = random.Chance(0.3) ? random.LogUniform(0.1, 1) : 0;
  draw = [=, inner = std::move(draw)](Random& r) {
    Row row = inner(r);
    double mean = std::exp(log_mean(row) + hidden * std::clamp(row.target, -4.0, 4.0));
    if (kind != kEvents && shape > 0)
      mean *= sigma > 0 ? std::exp(sigma * r.Normal()) : r.Gamma(shape) / shape;
    if (inflated && !r.Chance(1 / (1 + std::exp(-logit(row))))) mean = 0;
    row.target = kind == kAmounts  ? mean
                 : kind == kCounts ? Poisson(mean, r)
                                   : static_cast<double>(r.Chance(mean / (1 + mean)));
    if (kind != kAmounts) row.target += r.Uniform(-0.499, 0.499);
    return row;
  };
  return kind != kAmounts;
}

}  // namespace

DataGeneratingProcess RandomProcess(Random& random, int givens) {
  const int kind = random.Pick(std::array{0.19, 0.5, givens == 1 ? 0.07 : 0.11, 0.24});
  constexpr std::array kJoints = {RandomMixture, RandomBranches, RandomLatent, RandomRegression};
  DataGeneratingProcess process{kJoints[kind](random, givens)};
  Draw& draw = process.draw;
  std::vector<Axis> axes = {&Row::target, &Row::given, &Row::second};
  axes.resize(1 + givens);
  const Axis target = random.Chance(0.15) ? &Row::given : &Row::target;
  draw = [inner = std::move(draw), target, first = axes[random.Integer(1, givens)]](Random& r) {
    Row row = inner(r);
    std::swap(row.target, row.*target);
    std::swap(row.given, row.*first);
    return row;
  };
  for (const Axis axis : axes) Standardise(draw, axis, random);
  std::vector<Axis> numeric = {&Row::target};
  for (int a = 0; a < givens; ++a) {
    process.category[a] = random.Chance(givens == 1 ? 0.06 : 0.1);
    process.category[a] ? Categorise(draw, axes[1 + a], random) : numeric.push_back(axes[1 + a]);
  }
  const bool response = random.Chance(0.13);
  if (response) {
    process.rounded = Respond(draw, givens, random);
  } else if (random.Chance(std::array{0.6, 0.9, 0.9, 0.5}[kind])) {
    Distort(draw, numeric, random);
  }

  for (const Axis axis : std::span(numeric).subspan(1)) {
    if (!random.Chance(0.35)) continue;
    const double spread = Pilot(draw, axis, random).Spread();
    Apply(draw, axis,
          [step = spread * random.LogUniform(0.01, random.Chance(0.15) ? 30 : 1),
           phase = random.Uniform()](double v, Random&) {
            return step * std::round(v / step + phase);
          });
  }
  if (response) return process;
  process.rounded = random.Chance(0.33);
  if (process.rounded) Round(draw, random);
  return process;
}

}  // namespace condop::experiments
