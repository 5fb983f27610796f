#include "experiments/worlds.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "experiments/shapes.h"

namespace condop::experiments {
namespace {

using estimator::Sample;
using Draw = std::function<Sample(Random&)>;
using Axis = double Sample::*;

Draw Mixture(Random& random) {
  struct Part {
    Sample centre;
    Sample scale;
    double correlation;
  };
  const double separation =
      random.Chance(0.04) ? random.LogUniform(3, 100) : random.Uniform(0.3, 2.5);
  const double alignment = random.Uniform(-1, 1);
  const double variety = random.Uniform(0.1, 0.7);
  const double shared = 0.7 * random.Normal();
  std::vector<Part> parts;
  std::vector<double> weights;
  for (int k = random.Integer(1, random.Chance(0.15) ? 12 : 5); k > 0; --k) {
    const double y = separation * random.Normal();
    const double x = alignment * y + separation * (1.1 - std::abs(alignment)) * random.Normal();
    parts.push_back(
        {{x, y},
         {0.7 * std::exp(variety * random.Normal()), 0.7 * std::exp(variety * random.Normal())},
         std::tanh(shared + variety * random.Normal())});
    weights.push_back(random.Gamma(2));
  }
  return [parts, weights](Random& r) {
    const auto& [centre, scale, rho] = parts[r.Pick(weights)];
    const double y = r.Normal();
    const double x = rho * y + std::sqrt(1 - rho * rho) * r.Normal();
    return Sample{centre.target + scale.target * x, centre.given + scale.given * y};
  };
}

// offset + size * curve(t).
struct Varying {
  double offset;
  double size;
  Curve curve;

  double operator()(double t) const { return offset + size * curve(t); }
};

Draw Branches(Random& random) {
  constexpr int kMost = 4;
  struct Branch {
    Varying mean;
    Varying log_scale;
    Varying log_weight;
    Varying skew;
    Noise noise;
  };
  const auto sometimes = [&](double chance, double lowest, double highest) {
    return random.Chance(chance) ? random.LogUniform(lowest, highest) : 0;
  };
  const int count = 1 + random.Pick(std::array{0.56, 0.25, 0.12, 0.07});
  const double signal = random.Chance(0.06) ? random.LogUniform(6, 60) : sometimes(0.93, 0.08, 7);
  const Varying trend{0, signal, Curve(random)};
  // Branches may run parallel, or keep their places while only their weights change.
  const double apart = count == 1 ? 0 : random.LogUniform(0.6, 5);
  const double wander = count == 1 ? 0 : sometimes(0.6, 0.1, 3);
  std::vector<Branch> branches;
  for (int k = 0; k < count; ++k) {
    branches.push_back({{apart * random.Normal(), wander, Curve(random)},
                        {0.5 * random.Normal(), sometimes(0.65, 0.06, 0.6), Curve(random)},
                        {0.8 * random.Normal(), sometimes(0.75, 0.15, 2.5), Curve(random)},
                        {0, sometimes(0.2, 0.1, 0.6), Curve(random)},
                        RandomNoise(random)});
  }
  return [trend, branches, marginal = RandomMarginal(random)](Random& r) {
    const double y = marginal(r);
    const double t = std::clamp(y, -4.0, 4.0);
    std::array<double, kMost> weights{1};
    for (std::size_t k = 0; branches.size() > 1 && k < branches.size(); ++k) {
      weights[k] = std::exp(branches[k].log_weight(t));
    }
    const Branch& branch = branches[r.Pick(std::span(weights).first(branches.size()))];
    const double noise = branch.noise(r);
    const double log_scale = branch.log_scale(t) + (noise > 0 ? 1 : -1) * branch.skew(t);
    return Sample{trend(y) + branch.mean(y) + std::exp(std::clamp(log_scale, -3.0, 3.0)) * noise,
                  y};
  };
}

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
    Sample sample = inner(r);
    sample.*axis = map(sample.*axis, r);
    return sample;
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
  const double limit = Pilot(draw, &Sample::target, random).Quantile(side > 0 ? level : 1 - level);
  const Varying logit{random.Normal() - 0.5, random.LogUniform(0.1, 2), Curve(random)};
  draw = [inner = std::move(draw), kind, side, limit, logit](Random& r) {
    Sample s = inner(r);
    const auto outside = [&] { return side * (s.target - limit) < 0; };
    for (int tries = 0; kind == 0 && outside() && tries < 50; ++tries) s = inner(r);
    const bool zero = kind == 3 && r.Chance(1 / (1 + std::exp(-logit(std::tanh(s.given / 3) * 3))));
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

}  // namespace

World RandomWorld(Random& random) {
  constexpr Axis kTarget = &Sample::target;
  constexpr Axis kGiven = &Sample::given;
  Draw draw = random.Chance(0.25) ? Mixture(random) : Branches(random);
  if (random.Chance(0.15)) {
    draw = [inner = std::move(draw)](Random& r) {
      const Sample sample = inner(r);
      return Sample{sample.given, sample.target};
    };
  }
  for (const Axis axis : {kTarget, kGiven}) {
    Standardise(draw, axis, random);
    if (random.Chance(axis == kTarget ? 0.15 : 0.08)) Contaminate(draw, axis, random);
  }
  if (random.Chance(0.12)) {
    // Both axes logarithmic, as with power laws.
    const double rate = random.LogUniform(0.25, 1.3);
    Exponentiate(draw, kTarget, rate * random.LogUniform(0.6, 1.6));
    Exponentiate(draw, kGiven, rate * (random.Chance(0.8) ? 1 : -1));
  } else {
    for (const Axis axis : {kTarget, kGiven}) Bend(draw, axis, random);
  }
  if (random.Chance(0.24)) Limit(draw, random);
  if (random.Chance(0.04)) Limit(draw, random);
  if (random.Chance(0.02)) Heap(draw, kTarget, random);
  if (random.Chance(0.05)) Heap(draw, kGiven, random);
  for (const Axis axis : {kTarget, kGiven}) {
    if (!random.Chance(0.015)) continue;
    Apply(draw, axis, [wild = random.LogUniform(1e2, 1e9)](double v, Random& r) {
      return r.Chance(0.002) ? wild : v;
    });
  }

  const auto step = [&](Axis axis, double coarsest) {
    if (!random.Chance(0.35)) return 0.0;
    return Pilot(draw, axis, random).Spread() * random.LogUniform(0.01, coarsest);
  };
  if (const double given_step = step(kGiven, random.Chance(0.15) ? 30 : 1); given_step > 0) {
    Apply(draw, kGiven, [given_step, phase = random.Uniform()](double v, Random&) {
      return given_step * std::round(v / given_step + phase);
    });
  }
  const double target_step = step(kTarget, 1);
  return {std::move(draw), target_step};
}

}  // namespace condop::experiments
