#include "estimator/features/feature_spec.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/parallel.h"
#include "estimator/features/plug_in.h"
#include "neural/kernels/simd.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;

// For 1,000 rows; they shrink as n^(-1/5).
struct Smoothing {
  std::vector<Bandwidths> plug_ins;  // The first is the one that the operator corrects.
  std::array<Bandwidths, 2> aligned;
  float narrow_trend;
  float wide_trend;
};

Smoothing SmoothingOf(const FeatureSpec& spec) {
  if (spec.givens == 1) {
    return {{{0.03F, 0.06F},
             {0.01F, 0.025F},
             {0.01F, 0.12F},
             {0.02F, 2.0F},
             {0.03F, 0.2F},
             {0.06F, 0.03F},
             {0.07F, 0.12F}},
            {{{0.035F, 0.12F}, {0.025F, 2.0F}}},
            0.06F,
            0.14F};
  }
  return {{{0.04F, 0.11F, 0.11F},
           {0.02F, 0.06F, 0.06F},
           {0.015F, 0.2F, 0.2F},
           {0.02F, 2.0F, 2.0F},
           {0.025F, 0.05F, 2.0F},
           {0.025F, 2.0F, 0.05F},
           {0.035F, 0.06F, 0.22F},
           {0.035F, 0.22F, 0.06F},
           {0.08F, 0.07F, 0.07F}},
          {{{0.04F, 0.18F, 0.18F}, {0.025F, 2.0F, 2.0F}}},
          0.1F,
          0.22F};
}

std::vector<std::string> AxisNames(const FeatureSpec& spec) {
  std::vector<std::string> names = {"target", "given", "second"};
  names.resize(1 + spec.givens);
  return names;
}

std::vector<std::string> ChannelNames(const FeatureSpec& spec) {
  const Smoothing smoothing = SmoothingOf(spec);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < smoothing.plug_ins.size(); ++i)
    names.push_back(fmt::format("plug_in_{}", i));
  for (const char* frame : {"narrow_warped", "wide_warped", "wide_raw"}) {
    for (std::size_t i = 0; i < smoothing.aligned.size(); ++i) {
      names.push_back(fmt::format("aligned_{}_{}", frame, i));
    }
  }
  names.insert(names.end(), {"counts", "residual", "spread", "rows"});
  for (const std::string& axis : AxisNames(spec)) {
    for (const char* name : {"counts", "jacobian", "resolution", "in_range"}) {
      names.push_back(fmt::format("{}_{}", axis, name));
    }
    if (spec.version >= 2) names.push_back(axis + "_labels");
  }
  if (spec.version >= 3) names.insert(names.end(), {"normal", "standardised"});
  return names;
}

ArrayXd Edges(const Warp& warp, Index cells) {
  return ArrayXd::Map(Cells(warp, cells).edges().data(), cells + 1);
}

ArrayXXf LogOfOnePlus(ArrayXXf values) {
  values += 1;
  kernels::BestSimd().log(values.data(), values.size());
  return values;
}

// Eigen's replicate divides for each element, which took a tenth of a small fit.
ArrayXXf AlongTarget(const ArrayXf& column, Index givens) {
  ArrayXXf channel(column.size(), givens);
  channel.colwise() = column;
  return channel;
}

ArrayXXf AlongGivens(const ArrayXf& row, Index targets) {
  ArrayXXf channel(targets, row.size());
  for (Index j = 0; j < row.size(); ++j) channel.col(j) = row[j];
  return channel;
}

// The same trend in the target's own units, where noise is more often additive.
Trend Unwarp(const Trend& trend, const Warp& warp) {
  const auto inverse = [&](const ArrayXd& u) {
    return ArrayXd(u.max(0.005).min(0.995).unaryExpr(
        [&](double level) { return warp.reference.Quantile(level); }));
  };
  const ArrayXd spread =
      (inverse(trend.centre + trend.spread) - inverse(trend.centre - trend.spread)) / 2;
  return {inverse(trend.centre), spread.max(std::numeric_limits<double>::min())};
}

std::vector<ArrayXf> AxisChannels(const Warp& warp, const ArrayXf& counts,
                                  const FeatureSpec& spec) {
  const Index cells = counts.size();
  const ArrayXd edges = Edges(warp, cells);
  const ArrayXd widths = (edges.tail(cells) - edges.head(cells)).max(1e-3 * warp.resolution);
  const ArrayXd log_widths = widths.log();
  const ArrayXd inside = edges.max(warp.range.lower).min(warp.range.upper);
  std::vector<ArrayXf> channels = {
      counts.log1p() / 2 - 1,
      (log_widths.segment(cells / 4, cells - cells / 4 * 2).mean() - log_widths)
          .asinh()
          .cast<float>(),
      (warp.resolution / widths).log1p().cast<float>(),
      ((inside.tail(cells) - inside.head(cells)) / widths).cast<float>()};
  if (spec.version >= 2) channels.emplace_back(ArrayXf::Constant(cells, warp.labels ? 1 : 0));
  return channels;
}

}  // namespace

kernels::InputDescription Describe(const FeatureSpec& spec) {
  Require(spec.version >= 1 && spec.version <= 3,
          "the recipe has version {}, and this release knows versions 1 to 3", spec.version);
  Require(spec.givens >= 1 && spec.givens <= std::min(spec.version, kMaxGridGivens),
          "givens must be 1, or 2 in a recipe of version 2 or later");
  Require(spec.givens == 1 || spec.given_cells <= 32,
          "with two givens, given_cells must be at most 32");
  for (const int cells : {spec.target_cells, spec.given_cells}) {
    Require(cells >= 8 && cells <= 512, "target_cells and given_cells must be from 8 to 512");
  }
  Require(spec.max_rows >= 100 && spec.max_rows <= 10'000'000,
          "max_rows must be from 100 to 10,000,000");
  std::vector<std::int64_t> grid(1 + spec.givens, spec.given_cells);
  grid[0] = spec.target_cells;
  return {.kind = kernels::InputKind::kSamples,
          .axes = AxisNames(spec),
          .grid = grid,
          .channels = ChannelNames(spec),
          .domain = spec};
}

FeatureSpec FeatureSpecOf(const kernels::Model& model) {
  const auto spec = io::ReadSettings<FeatureSpec>(model.input.domain);
  const kernels::InputDescription expected = Describe(spec);
  Require(model.input.axes == expected.axes && model.input.channels == expected.channels &&
              model.architecture.out_channels == 1,
          "the model's axes or channels are not those of its recipe");
  return spec;
}

io::FloatArray OperatorInput(const BinnedSamples& binned, const FeatureSpec& spec) {
  const double rows = std::min<double>(binned.counts.sum(), spec.max_rows);
  const ArrayXXf counts = (binned.counts * (rows / binned.counts.sum())).cast<float>();
  const Index targets = counts.rows();
  const Index givens = counts.cols();
  const auto shrink = static_cast<float>(std::pow(rows / 1000, -0.2));
  const Index second = binned.second_cells();
  const Index first = givens / second;
  const Smoothing smoothing = SmoothingOf(spec);
  const auto shrunk = [&](Bandwidths h) {
    return Bandwidths{h.target * shrink, h.given * shrink, h.second * shrink};
  };

  const ArrayXd warped = ArrayXd::LinSpaced(targets + 1, 0, 1);
  const Trend wide = FitTrend(counts, second, smoothing.wide_trend * shrink);
  const std::size_t plain = smoothing.plug_ins.size();
  std::vector<ArrayXXf> channels(plain + 3 * smoothing.aligned.size());
  ParallelFor(4, [&](std::size_t frame) {
    if (frame == 3) {
      for (std::size_t k = 0; k < plain; ++k) {
        Bandwidths h = shrunk(smoothing.plug_ins[k]);
        h.reflect = spec.version >= 2;
        channels[k] = LogPlugIn(counts, second, h);
      }
      return;
    }
    const Aligned aligned =
        frame == 0
            ? Aligned(counts, warped, FitTrend(counts, second, smoothing.narrow_trend * shrink))
        : frame == 1 ? Aligned(counts, warped, wide)
                     : Aligned(counts, Edges(binned.target, targets), Unwarp(wide, binned.target));
    for (std::size_t k = plain + frame * smoothing.aligned.size();
         const Bandwidths h : smoothing.aligned)
      channels[k++] = aligned.LogPlugIn(second, shrunk(h));
  });

  channels.push_back(LogOfOnePlus(counts));
  const ArrayXd middles = (warped.head(targets) + warped.tail(targets)) / 2;
  ArrayXXf squares(targets, givens);
  for (Index j = 0; j < givens; ++j)
    squares.col(j) = (((middles - wide.centre[j]) / wide.spread[j]).square() / 4).cast<float>();
  channels.push_back(LogOfOnePlus(std::move(squares)));
  channels.push_back(AlongGivens((wide.spread / 0.1).log().cast<float>(), targets));
  channels.emplace_back(
      ArrayXXf::Constant(targets, givens, static_cast<float>(std::log(rows / 500) / 2)));
  for (const ArrayXf& channel : AxisChannels(binned.target, counts.rowwise().sum(), spec)) {
    channels.push_back(AlongTarget(channel, givens));
  }
  const ArrayXXf totals = counts.colwise().sum().eval().reshaped(second, first);
  for (const ArrayXf& channel : AxisChannels(binned.given[0], totals.colwise().sum(), spec)) {
    channels.push_back(AlongGivens(AlongGivens(channel, second).reshaped(), targets));
  }
  io::FloatArray input{.shape = {targets, first}};
  if (spec.givens == 2) {
    for (const ArrayXf& channel : AxisChannels(binned.given[1], totals.rowwise().sum(), spec)) {
      channels.push_back(AlongGivens(AlongTarget(channel, first).reshaped(), targets));
    }
    input.shape.push_back(second);
  }
  if (spec.version >= 3) {
    std::vector<ArrayXd> given_edges;
    for (const Warp& warp : binned.given) given_edges.push_back(Edges(warp, first));
    channels.push_back(LogNormalFit(counts, Edges(binned.target, targets), given_edges));
    channels.emplace_back(ArrayXXf::Constant(targets, givens, binned.target.standardised ? 1 : 0));
  }

  input.shape.push_back(std::ssize(channels));
  input.values.resize(counts.size() * channels.size());
  // A column of every channel at a time, which stays in the cache.
  const Index count = std::ssize(channels);
  for (Index j = 0; j < givens; ++j) {
    for (Index c = 0; c < count; ++c) {
      Eigen::Map<ArrayXf, 0, Eigen::InnerStride<>>(&input.values[j * count + c], targets,
                                                   Eigen::InnerStride<>(givens * count)) =
          channels[c].col(j);
    }
  }
  return input;
}

}  // namespace condop::estimator
