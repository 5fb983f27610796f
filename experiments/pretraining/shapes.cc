#include "experiments/pretraining/shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace condop::experiments {

Curve::Curve(Random& random) {
  const auto add = [&](double size, const auto& f) {
    for (int i = 0; i <= kPieces; ++i) values_[i] += size * f(i * kStep - kReach);
  };
  const auto add_waves = [&](double size) {
    const double frequency = random.LogUniform(0.6, 5);
    for (int k = 0; k < 4; ++k) {
      const double omega = frequency * random.Normal();
      const double phase = random.Uniform(0, 2 * std::numbers::pi);
      add(size * random.Normal(), [&](double t) { return std::sin(omega * t + phase); });
    }
  };
  const int kind = random.Pick(std::array{0.3, 0.15, 0.17, 0.16, 0.22});
  const double knot = 0.7 * random.Normal();
  const double sharpness = random.Chance(0.1) ? 20 : random.LogUniform(0.6, 5);
  const double side = random.Sign();
  const double size = random.Sign();
  outer_slope_ = kind == 0 ? size : (random.Chance(0.5) ? 0.6 * random.Normal() : 0);
  if (kind == 1) {
    const double bend = random.LogUniform(0.05, 0.6);
    add(size, [&](double t) { return bend * (t - knot) * (t - knot) + side * (0.6 - bend) * t; });
  } else if (kind == 2) {
    add(1.5 * size / sharpness,
        [&](double t) { return std::log1p(std::exp(side * sharpness * (t - knot))); });
  } else if (kind == 3) {
    add(1.3 * size, [&](double t) { return std::tanh(sharpness * (t - knot)); });
  } else if (kind == 4) {
    add_waves(0.7);
  }
  if (kind != 4 && random.Chance(0.25)) add_waves(random.LogUniform(0.02, 0.25));
  add(outer_slope_, [](double t) { return t; });
  const double middle = values_[kPieces / 2];
  for (double& value : values_) value -= middle;
}

Curve Curve::Increasing(Random& random) {
  Curve curve(random);
  const double strength = random.Uniform(0.3, 1.2);
  double height = 0;
  for (double& value : curve.values_) {
    value = height += kStep * std::exp(strength * std::clamp(value, -2.5, 2.5));
  }
  curve.outer_slope_ = 1;
  return curve;
}

double Curve::operator()(double t) const {
  const double inside = std::clamp(t, -kReach, kReach);
  const double position = (inside + kReach) / kStep;
  const int i = std::min(static_cast<int>(position), kPieces - 1);
  return values_[i] + (position - i) * (values_[i + 1] - values_[i]) + outer_slope_ * (t - inside);
}

Noise RandomNoise(Random& random) {
  const double side = random.Sign();
  switch (random.Pick(std::array{0.38, 0.14, 0.12, 0.06, 0.07, 0.04, 0.1, 0.09})) {
    case 0:
      return [](Random& r) { return r.Normal(); };
    case 1:
      return [half = random.LogUniform(0.8, 8)](Random& r) {
        const double z = r.Normal();
        return z * std::sqrt(half / r.Gamma(half));
      };
    case 2:
      return [side, shape = random.LogUniform(0.7, 15)](Random& r) {
        return side * (r.Gamma(shape) - shape) / std::sqrt(shape);
      };
    case 3:
      return [](Random& r) { return r.Uniform(-1.7, 1.7); };
    case 4:
      return [a = random.LogUniform(0.7, 5), b = random.LogUniform(0.7, 5)](Random& r) {
        const double first = r.Gamma(a);
        return (first / (first + r.Gamma(b)) - a / (a + b)) * 2.2 * std::sqrt(a + b + 1);
      };
    case 5:
      return [](Random& r) {
        const double sign = r.Sign();
        return 0.75 * sign * std::log(r.Uniform());
      };
    case 6:
      return [side, sigma = random.LogUniform(0.15, 1.1)](Random& r) {
        return side * std::expm1(sigma * r.Normal()) / sigma;
      };
    default:
      return [left = random.Uniform(0.1, 0.9)](Random& r) {
        const double size = 2 * std::abs(r.Normal());
        return size * (r.Chance(left) ? -left : 1 - left);
      };
  }
}

Noise RandomMarginal(Random& random) {
  if (random.Chance(0.17)) return [](Random& r) { return r.Uniform(-1.7, 1.7); };
  if (random.Chance(0.65)) return RandomNoise(random);
  std::vector<Noise> parts;
  std::vector<double> weights;
  for (int k = random.Integer(2, 4); k > 0; --k) {
    weights.push_back(random.Gamma(2));
    parts.emplace_back(
        [noise = RandomNoise(random), centre = 0.9 * random.Normal(),
         scale = random.LogUniform(0.12, 0.8)](Random& r) { return centre + scale * noise(r); });
  }
  return [parts, weights](Random& r) { return parts[r.Pick(weights)](r); };
}

}  // namespace condop::experiments
