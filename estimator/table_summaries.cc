// TableModel's means and quantiles of many rows.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "estimator/interpolation.h"
#include "estimator/table_model.h"

namespace condop::estimator {
namespace {

using Estimates = std::span<const Curves::Estimate>;
// Reads one summary from the estimates of the curves that it added.
using Reader = std::function<std::optional<double>(Estimates)>;

constexpr double kError = 1e-3;  // Of the central 90% interval.
constexpr double kNoise = 1e-5;  // Of an exact answer, which has sums in float32.

struct Summary {
  std::function<double(const Answer&)> exact;
  std::function<Reader(std::span<const Answer> nodes, Curves&)> interpolated;
};

double Least(std::span<const Answer> nodes, const auto& of) {
  double least = INFINITY;
  for (const Answer& answer : nodes) least = std::min(least, of(answer));
  return least;
}

// Returns the curve's place.
std::size_t Add(Curves& to, std::span<const Answer> nodes, double tolerance, const auto& of) {
  Curves::Curve& curve = to.curves.emplace_back(std::vector<double>(), tolerance);
  for (const Answer& answer : nodes) curve.values.push_back(of(answer));
  return to.curves.size() - 1;
}

Reader InterpolatedMean(std::span<const Answer> nodes, Curves& curves) {
  // A rare event's mean lies near one end, and needs digits of its own.
  const double room = Least(nodes, [](const Answer& answer) {
    const double mean = answer.Mean();
    return std::min(std::abs(mean - answer.Quantile(0.05)), std::abs(answer.Quantile(0.95) - mean));
  });
  const std::size_t k = Add(curves, nodes, 2 * kError * room, std::mem_fn(&Answer::Mean));
  return [k](Estimates estimates) { return estimates[k].value; };
}

// A quantile jumps among point masses, but the CDF at each is smooth. It is the point mass x if
// P(X < x) < level <= P(X <= x) beyond doubt.
Reader AmongPointMasses(double level, const std::set<double>& values, std::span<const Answer> nodes,
                        Curves& curves) {
  constexpr double kRoughest = 5e-3;  // It decides only how many rows are left in doubt.
  const std::size_t first = curves.curves.size();
  for (const double x : values) {
    Add(curves, nodes, kRoughest, [x](const Answer& p) { return p.Cdf(x) - p.Mass(x); });
    Add(curves, nodes, kRoughest, [x](const Answer& p) { return p.Cdf(x); });
  }
  return [=](Estimates estimates) -> std::optional<double> {
    for (std::size_t k = first; const double x : values) {
      const auto [below, through] = std::pair(estimates[k], estimates[k + 1]);
      if (below.value + below.error + kNoise < level &&
          through.value - through.error - kNoise > level)
        return x;
      k += 2;
    }
    return std::nullopt;
  };
}

Reader InterpolatedQuantile(double level, std::span<const Answer> nodes, Curves& curves) {
  constexpr std::size_t kFewValues = 8;
  std::set<double> masses;
  for (const Answer& answer : nodes) {
    if (const double x = answer.Quantile(level); answer.Mass(x) > 0) masses.insert(x);
  }
  const double step = nodes[0].distribution->step();
  if (!masses.empty() && (step == 0 || masses.size() <= kFewValues))
    return AmongPointMasses(level, masses, nodes, curves);

  // In a valley between modes a quantile magnifies ripples that the nodes miss, so less is allowed.
  const double width = Least(nodes, [=](const Answer& answer) {
    const double interval = answer.Quantile(0.95) - answer.Quantile(0.05);
    const double reach = std::min(level, 1 - level) / answer.Height(answer.Quantile(level));
    return interval / std::max(1.0, std::pow(reach / interval, 2));
  });
  if (step == 0) {
    const std::size_t k =
        Add(curves, nodes, kError * width, [=](const Answer& p) { return p.Quantile(level); });
    return [k](Estimates estimates) { return estimates[k].value; };
  }
  // Among many whole numbers, it is smooth before it is rounded.
  const std::size_t k = Add(curves, nodes, kError * width / 2, [=](const Answer& answer) {
    return operators::Univariate(*answer.distribution).On({}).Quantile(level);
  });
  return [=](Estimates estimates) -> std::optional<double> {
    const auto [value, error] = estimates[k];
    const double whole = step * std::round(value / step) + 0.0;
    const bool clear = std::abs(value - whole) + error + kNoise * width < step / 2;
    return clear || step <= kError * width / 2 ? std::optional(whole) : std::nullopt;
  };
}

// Fills what it can of `values`, and returns the other queries.
std::vector<std::size_t> FillSmooth(const TableModel& model, const DirectConditional& direct,
                                    const Queries& queries, std::span<const Summary> summaries,
                                    std::span<double> values) {
  Interpolated function{.width = summaries.size()};
  for (const auto& axis : direct.plain.axes)
    function.category.push_back(axis.categories.has_value());
  function.guide = [&](std::span<const double> given) {
    const auto& frame = direct.standardised;
    return frame ? AnchorOf(frame->model.transform, frame->model.At(given)) : Anchor{};
  };
  function.exact = [&](std::span<const Point> nodes) {
    std::vector<Answer> answers;
    for (const Point& node : nodes) answers.push_back(model.At(node));
    Curves curves;
    std::vector<Reader> readers;
    for (const Summary& summary : summaries)
      readers.push_back(summary.interpolated(answers, curves));
    curves.read = [readers](Estimates estimates, std::span<double> own) {
      for (std::size_t k = 0; k < readers.size(); ++k) {
        const std::optional<double> value = readers[k](estimates);
        if (!value) return false;
        own[k] = *value;
      }
      return true;
    };
    return curves;
  };
  return Interpolate(function, queries, values);
}

// [query, summary].
std::vector<double> Summarised(const TableModel& model, const Queries& queries,
                               std::span<const Summary> summaries) {
  const std::size_t width = summaries.size();
  std::vector<double> values(queries.size() * width);
  std::vector<std::size_t> left(queries.size());
  std::ranges::iota(left, 0);
  // Only the operator's own answer is smooth in the givens: a forest's has steps.
  const FittedMethod& method = model.density().state().method;
  if (method.direct && !method.rate && method.direct->givens() == queries.givens &&
      std::cmp_equal(queries.givens, method.givens))
    left = FillSmooth(model, *method.direct, queries, summaries, values);
  Queries rest{queries.givens};
  for (const std::size_t row : left) rest.values.append_range(queries.Row(row));
  model.ForEachAnswer(rest, {}, [&](const Answer& answer, std::span<const std::size_t> rows) {
    for (std::size_t k = 0; k < width; ++k) {
      const double value = summaries[k].exact(answer);
      for (const std::size_t row : rows) values[left[row] * width + k] = value;
    }
  });
  return values;
}

}  // namespace

std::vector<double> TableModel::Means(const Queries& queries) const {
  const Summary mean{&Answer::Mean, InterpolatedMean};
  return Summarised(*this, queries, {&mean, 1});
}

std::vector<double> TableModel::Quantiles(const Queries& queries,
                                          std::span<const double> levels) const {
  std::vector<Summary> summaries;
  for (const double level : levels) {
    summaries.push_back({[level](const Answer& answer) { return answer.Quantile(level); },
                         std::bind_front(InterpolatedQuantile, level)});
  }
  return Summarised(*this, queries, summaries);
}

}  // namespace condop::estimator
