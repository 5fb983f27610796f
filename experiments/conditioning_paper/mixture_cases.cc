#include "experiments/conditioning_paper/mixture_cases.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "densities/kde.h"
#include "densities/scattered.h"
#include "experiments/harness/fields.h"
#include "experiments/harness/presets.h"
#include "operators/condition.h"

namespace condop::experiments {
namespace {

using densities::GaussianMixture;
using Eigen::ArrayXXd;
using Eigen::Index;

ArrayXXd Histogram(const Observation& seen) {
  const Eigen::ArrayXd& nodes = seen.joint.domain.target.axes().front().nodes;
  const double step = nodes[1] - nodes[0];
  ArrayXXd density = ArrayXXd::Zero(nodes.size(), nodes.size());
  for (const auto& z : seen.samples.colwise()) {
    const Eigen::Array2d node = ((z.array() - nodes[0]) / step).round();
    if (node.minCoeff() >= 0 && node.maxCoeff() < static_cast<double>(nodes.size()))
      density(std::lround(node[0]), std::lround(node[1])) += 1;
  }
  return density / (static_cast<double>(seen.samples.cols()) * step * step);
}

// The cells reach half as far again as the range, and the outer ones hold whatever lies beyond.
io::FloatArray Centroids(const MixtureData& data, const Eigen::MatrixXd& samples) {
  const double half = std::ceil(1.5 * data.range / data.cell);
  const Index side = 2 * std::lround(half);
  Eigen::Array3Xd sums = Eigen::Array3Xd::Zero(3, side * side);
  for (const auto& z : samples.colwise()) {
    const Eigen::Array2i cell = (z.array() / data.cell + half).max(0).min(2 * half - 1).cast<int>();
    sums.col(cell[0] * side + cell[1]) += Eigen::Array3d(z[0], z[1], 1);
  }
  io::FloatArray points{{0, 3}};
  for (const auto& sum : sums.colwise()) {
    if (sum[2] == 0) continue;
    ++points.shape[0];
    for (const double value :
         {sum[0] / sum[2], sum[1] / sum[2], sum[2] / static_cast<double>(samples.cols())})
      points.values.push_back(static_cast<float>(value));
  }
  return points;
}

Eigen::MatrixXd InUnitSquare(const MixtureData& data, const Eigen::MatrixXd& points) {
  return points.array() / (2 * data.range) + 0.5;
}

// The target runs fastest.
io::FloatArray Queries(const MixtureData& data, const densities::Domain& domain) {
  return Tokens(
      {InUnitSquare(data, Product(domain.given, domain.target).Points().colwise().reverse())});
}

// A few rows of the kernel, at random values of the given, as the nodes' probabilities.
Example AskRows(const MixtureData& data, const MixtureCase& drawn, Random& random) {
  const double step = 2 * data.range / data.rows;
  const Eigen::ArrayXd givens = Eigen::ArrayXd::NullaryExpr(data.rows, [&](Index j) {
    return (static_cast<double>(j) + random.Uniform()) * step - data.range;
  });
  const densities::Domain domain{drawn.seen.joint.domain.target,
                                 densities::Grid({givens, Eigen::ArrayXd::Ones(data.rows)})};
  ArrayXXd masses = Exp(operators::KernelCondition(LogJoint(drawn.truth, domain))).values;
  masses.rowwise() /= masses.colwise().sum().eval();
  return {{}, Channels({masses.transpose()}), Queries(data, domain)};
}

io::FloatArray Encode(const MixtureData& data, const Observation& seen) {
  const bool scattered = data.encoding == Encoding::kScattered;
  Require(data.gridded() ? seen.joint.values.size() > 0
                         : (scattered ? seen.scattered : seen.samples).size() > 0,
          "this model takes {}, which this test does not give", io::DumpJson(data.encoding));
  if (data.encoding == Encoding::kPoints) return Centroids(data, seen.samples);
  if (scattered) {
    const ArrayXXd logs = seen.scattered.row(2);
    return Tokens({InUnitSquare(data, seen.scattered.topRows(2)), (logs / 8).asinh() + 1,
                   4 * (logs / 4).exp() - 1, 2 * (logs / 32).exp() - 1});
  }
  if (data.tokens()) return Tokens({InUnitSquare(data, seen.samples)});
  std::vector<ArrayXXd> channels = {data.encoding == Encoding::kHistogram ? Histogram(seen)
                                    : data.encoding == Encoding::kDensity ? seen.joint.values.exp()
                                                                          : seen.joint.values};
  channels.front() *= data.scale;
  if (data.coordinates) {
    const Eigen::ArrayXd& nodes = seen.joint.domain.target.axes().front().nodes;
    channels.emplace_back(nodes.replicate(1, nodes.size()));
    channels.emplace_back(nodes.transpose().replicate(nodes.size(), 1));
  }
  return Channels(channels);
}

// In the form of neural/models/mixture_operator.h, and back.
io::FloatArray ToParts(const GaussianMixture& mixture) {
  io::FloatArray parts{{std::ssize(mixture.parts()), 6}};
  for (Index k = 0; k < parts.shape[0]; ++k) {
    const auto& [mean, c] = mixture.parts()[k];
    const double slope = c(0, 1) / c(1, 1);
    for (const double value :
         {std::log(mixture.weights()[k]), mean[0], mean[1], std::log(c(1, 1)) / 2, slope,
          std::log(c(0, 0) - slope * c(0, 1)) / 2})
      parts.values.push_back(static_cast<float>(value));
  }
  return parts;
}

GaussianMixture FromParts(const io::FloatArray& array) {
  const ArrayXXd rows = Values(array);
  std::vector<densities::Gaussian> parts;
  for (const auto& p : rows.rowwise()) {
    const double yy = std::exp(2 * p[3]);
    parts.push_back(
        {Eigen::Vector2d{p[1], p[2]},
         Eigen::Matrix2d{{std::exp(2 * p[5]) + p[4] * p[4] * yy, p[4] * yy}, {p[4] * yy, yy}}});
  }
  return {rows.col(0).exp(), std::move(parts)};
}

Example MakeExample(const MixtureData& data, Random& random) {
  const MixtureCase drawn = DrawCase(data,
                                     data.gridded()                          ? Access::kExact
                                     : data.encoding == Encoding::kScattered ? Access::kScattered
                                                                             : Access::kSamples,
                                     random);
  const auto& [truth, seen] = drawn;
  if (data.tokens()) {
    Example example = AskRows(data, drawn, random);
    example.input = Encode(data, seen);
    return example;
  }
  if (data.encoding == Encoding::kPoints) return {Encode(data, seen), ToParts(truth)};
  const densities::Domain& domain = seen.joint.domain;
  ArrayXXd kernel = data.gridded() ? seen.joint.values : LogJoint(truth, domain).values;
  kernel.rowwise() -= truth.GivenMarginal(1).LogDensity(domain.given.Points()).transpose();
  if (data.encoding != Encoding::kLogDensity) kernel = kernel.exp();
  return {Encode(data, seen), Channels({kernel})};
}

}  // namespace

MixtureData ReadMixtureData(const io::Json& json) {
  return WithContext("data", [&] {
    const auto data = ReadOptions<MixtureData>(json);
    RequireWithin("parts", data.parts, 1, 64);
    RequireWithin("nodes", data.nodes, 2, 4096);
    RequireWithin("samples", data.samples, 10, 10'000'000);
    RequireWithin("rows", data.rows, 1, 4096);
    Require(data.range > 0 && data.cell >= data.range / 500,
            "range must be positive, and at most 500 times cell");
    const bool linear =
        data.encoding == Encoding::kDensity || data.encoding == Encoding::kHistogram;
    Require(data.scale > 0 && (linear || data.scale == 1),
            "scale must be positive, and is only for the encodings density and histogram");
    return data;
  });
}

MixtureCase DrawCase(const MixtureData& data, Access access, Random& random) {
  MixtureCase drawn{densities::RandomPaperMixture(data.parts, random),
                    {{Square(-data.range, data.range, data.nodes), {}}, {}}};
  auto& [joint, samples, scattered] = drawn.seen;
  if (access == Access::kExact) {
    joint = LogJoint(drawn.truth, joint.domain);
    return drawn;
  }
  if (access == Access::kScattered || access == Access::kInterpolated) {
    scattered.resize(3, data.samples);
    for (auto z : scattered.colwise())
      z << random.Uniform(-data.range, data.range), random.Uniform(-data.range, data.range), 0;
    scattered.row(2) = drawn.truth.LogDensity(scattered.topRows(2));
    if (access == Access::kInterpolated) {
      joint.values =
          densities::InterpolateCubic(scattered.topRows(2), scattered.row(2),
                                      Product(joint.domain.target, joint.domain.given).Points())
              .reshaped(data.nodes, data.nodes)
              .transpose();
    }
    return drawn;
  }
  samples = drawn.truth.Sample(data.samples, random);
  if (access == Access::kKde)
    joint = LogKde(samples, densities::SilvermanCovariance(samples), joint.domain);
  return drawn;
}

Task MixtureTask(const RunSettings& settings) {
  const MixtureData data = ReadMixtureData(settings.data);
  kernels::InputDescription input{
      .kind = data.gridded() ? kernels::InputKind::kDensity : kernels::InputKind::kSamples,
      .grid = {data.nodes, data.nodes},
      .channels = {io::Json(data.encoding)},
      .domain = data};
  if (data.coordinates) input.channels.insert(input.channels.end(), {"target", "given"});
  if (data.encoding == Encoding::kPoints) input.channels = {"target", "given", "weight"};
  if (data.tokens()) {
    input = CloudInput({"target", "given", "weight"}, data);
    if (data.encoding == Encoding::kScattered)
      input.channels.insert(input.channels.end() - 1, {"asinh_log", "fourth_root", "32nd_root"});
  }
  const auto seeded = [&](const MixtureData& own) {
    return SeededTask(settings, input, [own](Random& random) { return MakeExample(own, random); });
  };
  Task task = seeded(data);
  MixtureData coarse = data;
  coarse.nodes = std::max(2, data.nodes / 2);
  if (data.gridded()) task.coarse = seeded(coarse).training;
  return task;
}

ArrayXXd Predict(const Learned& model, const Observation& seen) {
  const MixtureData data = ReadMixtureData(model.input().domain);
  const densities::Domain& domain = seen.joint.domain;
  const io::FloatArray output = model.Apply(
      {Encode(data, seen), {}, data.tokens() ? Queries(data, domain) : io::FloatArray()});
  if (data.tokens()) {
    const ArrayXXd logits = Values(output).reshaped(domain.target.size(), domain.given.size());
    return Exp(operators::KernelCondition(densities::LogField{domain, logits})).values;
  }
  if (data.encoding == Encoding::kPoints) return Exp(LogKernel(FromParts(output), domain)).values;
  return data.encoding == Encoding::kLogDensity ? Values(output).exp() : Values(output);
}

std::string BuiltIn(const Learned& model) {
  switch (ReadMixtureData(model.input().domain).encoding) {
    case Encoding::kLogDensity:
      return "logarithms in and out, and pointwise powers";
    case Encoding::kHistogram:
      return "binning";
    case Encoding::kPoints:
      return "Gaussian parts, their moments and their conditional";
    case Encoding::kSampleTokens:
    case Encoding::kScattered:
      return "a softmax over the target";
    default:
      return "nothing";
  }
}

}  // namespace condop::experiments
