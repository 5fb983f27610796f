#include "verification/harness/cases.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "densities/gaussian_mixture.h"
#include "densities/normals.h"
#include "operators/mollify.h"

namespace condop::verification {
namespace {

using densities::Axis;
using densities::Domain;
using densities::Field;
using densities::Grid;
using densities::Normals;
using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;

Grid RandomGrid(int dimension, int most_nodes, Random& random) {
  std::vector<Axis> axes;
  for (int a = 0; a < dimension; ++a) {
    const int nodes = random.Integer(2, most_nodes);
    const double length = random.LogUniform(0.3, 4);
    const int rule = random.Integer(0, 3);
    if (rule < 3) {
      axes.push_back(rule == 0   ? Axis::Midpoint(0, length, nodes)
                     : rule == 1 ? Axis::Trapezoid(0, length, nodes)
                                 : Axis::GaussLegendre(0, length, nodes));
      continue;
    }
    ArrayXd uneven = ArrayXd::Zero(nodes);
    for (int i = 1; i < nodes; ++i) uneven[i] = uneven[i - 1] + random.LogUniform(0.01, 1);
    axes.push_back(Axis::Trapezoid(uneven * (length / uneven[nodes - 1])));
  }
  return Grid(std::move(axes));
}

ArrayXXd Mixture(const Domain& domain, double, Random& random) {
  const Index d = domain.target.dimension() + domain.given.dimension();
  std::vector<densities::Gaussian> parts;
  for (int k = random.Integer(1, 3); k > 0; --k) {
    MatrixXd root = Normals(d, d + 2, random);
    root *= random.LogUniform(0.1, 1);
    parts.push_back({Normals(d, 1, random), root * root.transpose()});
  }
  const ArrayXXd logs = LogJoint({ArrayXd::Ones(std::ssize(parts)), parts}, domain).values;
  return (logs - logs.maxCoeff()).exp();
}

// A Weierstrass sum, Hoelder of order alpha and no better, lowered until it touches zero.
ArrayXXd Rough(const Domain& domain, double alpha, Random& random) {
  const MatrixXd points = Product(domain.given, domain.target).Points();
  ArrayXd sum = ArrayXd::Zero(points.cols());
  for (int octave = 0; octave < 7; ++octave) {
    const ArrayXd along = points.transpose() * Normals(points.rows(), 1, random);
    sum += std::exp2(-alpha * octave) *
           (std::exp2(octave) * along + random.Uniform(0, 2 * std::numbers::pi)).cos();
  }
  return (sum - sum.minCoeff()).reshaped(domain.target.size(), domain.given.size());
}

ArrayXXd Spikes(const Domain& domain, double, Random& random) {
  ArrayXXd values = ArrayXXd::Zero(domain.target.size(), domain.given.size());
  for (int k = random.Integer(1, 6); k > 0; --k) {
    const int node = random.Integer(0, static_cast<int>(values.size()) - 1);
    values(node) += random.LogUniform(0.01, 1);
  }
  return values;
}

Shares RandomShares(Random& random) {
  if (random.Chance(0.4)) return {};
  return {random.Uniform(0, 0.5), random.Uniform(0.5, 1)};
}

// Scales one weight, or one gap between nodes, or a whole axis. Extreme steps are left undone,
// so that the search cannot win by rounding.
Grid Reshape(const Grid& grid, double factor, Random& random) {
  std::vector<Axis> axes = grid.axes();
  Axis& axis = axes[random.Integer(0, static_cast<int>(axes.size()) - 1)];
  const Index count = axis.nodes.size();
  const int i = random.Integer(0, static_cast<int>(count) - 1);
  const int kind = random.Integer(0, 3);
  if (kind == 0) axis.weights *= factor;
  if (kind == 1) axis.nodes *= factor;
  if (kind == 2) axis.weights[i] *= factor;
  if (kind == 3 && i > 0)
    axis.nodes.tail(count - i) += (factor - 1) * (axis.nodes[i] - axis.nodes[i - 1]);
  const ArrayXd gaps = axis.nodes.tail(count - 1) - axis.nodes.head(count - 1);
  const bool moderate =
      (gaps > 1e-7 && gaps < 1e5).all() && (axis.weights > 1e-7 && axis.weights < 1e5).all();
  return moderate ? Grid(std::move(axes)) : grid;
}

std::string Sizes(const Grid& grid) {
  std::vector<Index> sizes;
  for (const Axis& axis : grid.axes()) sizes.push_back(axis.nodes.size());
  return fmt::to_string(fmt::join(sizes, "x"));
}

std::vector<double> List(const ArrayXd& values) { return {values.begin(), values.end()}; }

}  // namespace

densities::Box Shares::On(const Grid& grid) const {
  densities::Box box{Eigen::VectorXd(grid.dimension()), Eigen::VectorXd(grid.dimension())};
  for (Index a = 0; a < grid.dimension(); ++a) {
    const ArrayXd& nodes = grid.axes()[a].nodes;
    const auto last = static_cast<double>(nodes.size() - 1);
    box.lower[a] = nodes[std::lround(lower * last)];
    box.upper[a] = nodes[std::lround(upper * last)];
  }
  return box;
}

std::string Case::Describe() const {
  return fmt::format("{}; {} by {} nodes, delta {:.2g}, alpha {:.2g}", origin,
                     Sizes(p.domain.target), Sizes(p.domain.given), std::min(Delta(p), Delta(q)),
                     alpha);
}

io::Json Case::ToJson() const {
  io::Json json = {{"origin", origin}, {"alpha", alpha}, {"level", level}};
  json["box"] = {box.lower, box.upper};
  for (const auto& [name, grid] :
       {std::pair{"target", p.domain.target}, {"given", p.domain.given}}) {
    for (const Axis& axis : grid.axes())
      json[name].push_back({{"nodes", List(axis.nodes)}, {"weights", List(axis.weights)}});
  }
  for (Index i = 0; i < p.values.rows(); ++i) {
    json["p"].push_back(List(p.values.row(i).transpose()));
    json["q"].push_back(List(q.values.row(i).transpose()));
  }
  return json;
}

Case RandomCase(int index, int most_nodes, Random& random) {
  constexpr std::array kFamilies = {std::pair{"mixtures", &Mixture},
                                    std::pair{"rough fields", &Rough},
                                    std::pair{"spikes", &Spikes}};
  const auto [name, family] = kFamilies[index / 3 % 3];
  const int m = index % 3 == 1 ? 2 : 1;
  const int r = index % 3 == 2 ? 2 : 1;
  const int nodes = m + r == 3 ? std::max(2, most_nodes / 2) : most_nodes;
  const Domain domain{RandomGrid(m, nodes, random), RandomGrid(r, nodes, random)};
  const double alpha = 0.25 * random.Integer(1, 4);

  // The uniform part sets delta.
  const double floor =
      random.Chance(0.3) ? 1 - random.LogUniform(1e-3, 1) * 0.99 : random.LogUniform(1e-4, 1);
  const auto draw = [&] {
    return operators::MixWithUniform(densities::Normalised({domain, family(domain, alpha, random)}),
                                     floor);
  };
  Case c{name, draw(), draw(), alpha, random.LogUniform(0.02, 1.5), RandomShares(random)};
  if (random.Chance(0.7))
    c.q.values = c.p.values + random.LogUniform(1e-5, 1) * (c.q.values - c.p.values);
  return c;
}

Case Mutate(Case c, Random& random) {
  const double size = random.LogUniform(0.003, 2);
  const double step = size * random.Normal();
  const double factor = std::exp(step);
  const int node = random.Integer(0, static_cast<int>(c.p.values.size()) - 1);
  const Index column = node / c.p.values.rows();
  ArrayXXd& p = c.p.values;
  ArrayXXd difference = c.q.values - p;
  const double eta = difference.abs().maxCoeff();
  switch (random.Integer(0, 11)) {
    case 0:
      p(node) *= factor;
      break;
    case 1:
      p.col(column) *= factor;
      break;
    case 2:
      p = p.mean() + factor * (p - p.mean());
      break;
    case 3:
      difference(node) += step * eta;
      break;
    case 4:
      difference(node) = std::clamp(difference(node) + step * eta, -eta, eta);
      break;
    case 5:
      difference.col(column) *= factor;
      break;
    case 6:
      difference *= factor;
      break;
    case 7:
      c.p.domain.target = Reshape(c.p.domain.target, factor, random);
      break;
    case 8:
      c.p.domain.given = Reshape(c.p.domain.given, factor, random);
      break;
    case 9:
      c.alpha = std::clamp(c.alpha * factor, 0.05, 1.0);
      break;
    case 10:
      c.level = std::clamp(c.level * factor, 1e-3, 2.0);
      break;
    default:
      c.box = RandomShares(random);
  }
  const double least = 1e-12 * p.maxCoeff();
  c.q = Normalised(Field{c.p.domain, (p + difference).max(least)});
  c.p = Normalised(Field{c.p.domain, p.max(least)});
  return c;
}

}  // namespace condop::verification
