#include "experiments/pretraining/joints.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "experiments/pretraining/shapes.h"

namespace condop::experiments {
namespace {

double Sometimes(Random& random, double chance, double lowest, double highest) {
  return random.Chance(chance) ? random.LogUniform(lowest, highest) : 0;
}

// offset + size * f(y, z), where f varies by about 1: a curve of one direction, or a sum of two
// curves and their product. `relevance` is how much z tends to matter.
class Varying {
 public:
  Varying(double offset, double size, double relevance, Random& random)
      : offset_(offset), size_(size), first_(random) {
    if (relevance == 0) return;
    const double share = relevance * random.LogUniform(0.5, 2);
    size_ /= std::sqrt(std::hypot(1, share));
    if (random.Chance(0.3)) {
      tilt_ = random.Sign() * share;
      return;
    }
    second_.emplace(random);
    share_ = share;
    product_ = random.Sign() * Sometimes(random, 0.5, 0.1, 0.8) * share;
  }

  double operator()(double y, double z) const {
    if (size_ == 0) return offset_;
    const double f = first_(y + tilt_ * z);
    return offset_ + size_ * (second_ ? f + (share_ + product_ * f) * (*second_)(z) : f);
  }

 private:
  double offset_;
  double size_;
  Curve first_;
  std::optional<Curve> second_;
  double tilt_ = 0;
  double share_ = 0;
  double product_ = 0;
};

Draw RandomGivens(Random& random, int givens) {
  const Noise first = RandomMarginal(random);
  if (givens == 1) return [first](Random& r) { return Row{.given = first(r)}; };
  const double rho = random.Chance(0.2) ? 0 : std::tanh(random.Normal());
  const bool straight = random.Chance(0.6);
  return [first, rho, straight, curve = Curve(random), fan = Sometimes(random, 0.3, 0.1, 0.5),
          noise = RandomMarginal(random)](Random& r) {
    const double y = first(r);
    const double spread = std::sqrt(1 - rho * rho) * std::exp(fan * std::clamp(y, -3.0, 3.0));
    return Row{0, y, rho * (straight ? y : curve(y)) + spread * noise(r)};
  };
}

}  // namespace

Draw RandomMixture(Random& random, int givens) {
  struct Part {
    Row centre;
    Row scale;
    Row partial;  // Correlations: target and given, given and second, then target and second.
  };
  const double separation =
      random.Chance(0.04) ? random.LogUniform(3, 100) : random.Uniform(0.3, 2.5);
  const double variety = random.LogUniform(0.06, 0.7);
  const Row alignment{random.Uniform(-1, 1), 0, random.Uniform(-1, 1)};
  const Row shared{0.7 * random.Normal(), 0.7 * random.Normal(), 0.5 * random.Normal()};
  const double evenness = random.LogUniform(1.5, 8);
  std::vector<Part> parts;
  std::vector<double> weights;
  for (int k = random.Integer(1, random.Chance(0.15) ? 12 : 5); k > 0; --k) {
    const double y = separation * random.Normal();
    const auto centre = [&](double slope) {
      return slope * y + separation * (1.1 - std::abs(slope)) * random.Normal();
    };
    const auto scale = [&] { return 0.7 * std::exp(variety * random.Normal()); };
    const auto rho = [&](double usual) { return std::tanh(usual + variety * random.Normal()); };
    parts.push_back({{centre(alignment.target), y, centre(alignment.second)},
                     {scale(), scale(), scale()},
                     {rho(shared.target), rho(shared.given), rho(shared.second)}});
    weights.push_back(random.Gamma(evenness));
  }
  return [parts, weights, givens](Random& r) {
    const auto& [centre, scale, partial] = parts[r.Pick(weights)];
    const auto blend = [](double rho, double common, double own) {
      return rho * common + std::sqrt(1 - rho * rho) * own;
    };
    const double y = r.Normal();
    const double e = r.Normal();
    const double z =
        givens == 1 ? 0 : blend(partial.given, y, blend(partial.second, e, r.Normal()));
    return Row{centre.target + scale.target * blend(partial.target, y, e),
               centre.given + scale.given * y, centre.second + scale.second * z};
  };
}

Draw RandomBranches(Random& random, int givens) {
  constexpr int kMost = 4;
  struct Branch {
    Varying mean;
    Varying log_scale;
    Varying log_weight;
    Varying skew;
    Noise noise;
  };
  const double relevance = givens == 1 ? 0 : Sometimes(random, 0.88, 0.12, 1.3);
  const auto varying = [&](double spread, double chance, double lowest, double highest) {
    const double offset = spread * random.Normal();
    return Varying(offset, Sometimes(random, chance, lowest, highest), relevance, random);
  };
  const int count = 1 + random.Pick(std::array{0.56, 0.25, 0.12, 0.07});
  const Varying trend = random.Chance(0.06) ? varying(0, 1, 6, 200) : varying(0, 0.93, 0.08, 7);
  // Branches may run parallel, or keep their places while only their weights change.
  const double apart = count == 1 ? 0 : random.LogUniform(0.6, 5);
  const double wander = count == 1 ? 0 : Sometimes(random, 0.6, 0.1, 3);
  std::vector<Branch> branches;
  for (int k = 0; k < count; ++k) {
    branches.push_back({varying(apart, wander > 0 ? 1 : 0, wander, 1.5 * wander),
                        varying(0.5, 0.65, 0.06, 0.6), varying(0.8, 0.75, 0.15, 2.5),
                        varying(0, 0.2, 0.1, 0.6), RandomNoise(random)});
  }
  return [trend, branches, marginal = RandomGivens(random, givens)](Random& r) {
    Row row = marginal(r);
    const double y = std::clamp(row.given, -4.0, 4.0);
    const double z = std::clamp(row.second, -4.0, 4.0);
    std::array<double, kMost> weights{1};
    for (std::size_t k = 0; branches.size() > 1 && k < branches.size(); ++k) {
      weights[k] = std::exp(std::clamp(branches[k].log_weight(y, z), -30.0, 30.0));
    }
    const Branch& branch = branches[r.Pick(std::span(weights).first(branches.size()))];
    const double noise = branch.noise(r);
    const double log_scale = branch.log_scale(y, z) + (noise > 0 ? 1 : -1) * branch.skew(y, z);
    row.target = trend(row.given, row.second) + branch.mean(row.given, row.second) +
                 std::exp(std::clamp(log_scale, -3.0, 3.0)) * noise;
    return row;
  };
}

Draw RandomRegression(Random& random, int givens) {
  const double relevance = givens == 1 ? 0 : Sometimes(random, 0.88, 0.12, 1.3);
  const double size = Sometimes(random, 0.92, 0.1, random.Chance(0.15) ? 60 : 5);
  const bool straight = random.Chance(0.55);
  const Row slopes{0, straight ? size : 0, straight ? size * relevance * random.Normal() : 0};
  const Varying curve(0, straight ? 0 : size, relevance, random);
  const Varying log_scale(0, Sometimes(random, 0.4, 0.06, 0.7), relevance, random);
  const double cycle = Sometimes(random, 0.06, 0.3, 4);
  const double frequency = random.LogUniform(4, 100);
  const Noise normal = [](Random& r) { return r.Normal(); };
  const Noise noise = random.Chance(0.45) ? normal : RandomNoise(random);
  return [=, marginal = RandomGivens(random, givens)](Random& r) {
    Row row = marginal(r);
    const double y = row.given;
    const double z = row.second;
    row.target = slopes.given * y + slopes.second * z + curve(y, z) +
                 (cycle > 0 ? cycle * std::sin(frequency * y) : 0) +
                 std::exp(std::clamp(log_scale(y, z), -3.0, 3.0)) * noise(r);
    return row;
  };
}

Draw RandomLatent(Random& random, int givens) {
  struct Column {
    Varying mean;
    Varying log_scale;
    Noise noise;
  };
  const double signal = random.LogUniform(1, 10);
  std::vector<Column> columns;
  for (int k = 0; k <= givens; ++k) {
    columns.push_back({{0, signal * random.LogUniform(0.5, 2), 0, random},
                       {0, Sometimes(random, 0.5, 0.06, 0.5), 0, random},
                       RandomNoise(random)});
  }
  return [columns, hidden = RandomMarginal(random)](Random& r) {
    const double t = hidden(r);
    std::array<double, 3> values{};
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const auto& [mean, log_scale, noise] = columns[k];
      values[k] = mean(t, 0) + std::exp(std::clamp(log_scale(t, 0), -2.0, 2.0)) * noise(r);
    }
    return Row{values[0], values[1], values[2]};
  };
}

}  // namespace condop::experiments
