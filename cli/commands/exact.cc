#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/output/picture.h"
#include "cli/output/report.h"
#include "densities/joint_file.h"
#include "densities/marginals.h"
#include "io/file.h"
#include "io/terminal/option_values.h"
#include "operators/condition.h"

namespace condop::cli {
namespace {

using densities::Field;
using densities::LogField;
using Eigen::Index;

void CheckValues(const Field& joint, const Arguments& arguments) {
  for (Index j = 0; j < joint.values.cols(); ++j) {
    for (Index i = 0; i < joint.values.rows(); ++i) {
      const double value = joint.values(i, j);
      if (value < INFINITY && (arguments.log || value >= 0)) continue;
      Refuse("the value at index [{}, {}] is {}; {}", arguments.target_axis == 0 ? i : j,
             arguments.target_axis == 0 ? j : i, value,
             value < 0 ? "a density cannot be negative. For log densities, pass --log"
                       : "a density must be finite");
    }
  }
}

// exp(log_value) for people, also where a double would underflow or overflow.
std::string FromLog(double log_value) {
  if (!std::isfinite(log_value) || std::abs(log_value) < 700)
    return fmt::format("{:.6g}", std::exp(log_value));
  const double digits = log_value / std::numbers::ln10;
  return fmt::format("{:.4g}e{:+.0f}", std::pow(10, digits - std::floor(digits)),
                     std::floor(digits));
}

Eigen::ArrayXd LogMarginal(const LogField& joint) { return densities::LogGivenMarginal(joint); }

Eigen::ArrayXd LogMarginal(const Field& joint) { return densities::ExactLog(GivenMarginal(joint)); }

Eigen::ArrayXXd Kernel(Field joint) { return operators::KernelCondition(std::move(joint)).values; }

Eigen::ArrayXXd Kernel(LogField joint) {
  return densities::Exp(operators::KernelCondition(std::move(joint))).values;
}

Report Describe(const densities::Domain& domain, const Eigen::ArrayXd& log_marginal,
                const Arguments& arguments, const SummarySpec& spec) {
  const double log_mass = densities::LogSumExp(log_marginal, domain.given.weights());
  Require(std::isfinite(log_mass), "the joint's mass is {}", std::exp(log_mass));
  Index least = 0;
  const double log_delta = log_marginal.minCoeff(&least);
  const double where = domain.given.Point(least)[0];
  return {
      .heading = fmt::format("Target: axis {}, {} nodes. Given: axis {}, {} nodes.\n"
                             "Mass: {}\nDelta, the least marginal: {}, at given = {:.12g}\n",
                             arguments.target_axis, domain.target.size(), 1 - arguments.target_axis,
                             domain.given.size(), FromLog(log_mass), FromLog(log_delta), where),
      .about = {{"target_axis", arguments.target_axis},
                {"mass", std::exp(log_mass)},
                {"log_mass", log_mass},
                {"delta", std::exp(log_delta)},
                {"log_delta", log_delta},
                {"delta_at", where}},
      .given_names = {"given"},
      .fact_names = {"marginal", "log_marginal", "amplification"},
      .spec = spec};
}

template <class Joint>
std::string Run(Joint joint, const Arguments& arguments, const SummarySpec& spec,
                const std::vector<double>& queries, const plot::Scale& target,
                const plot::Scale& given_scale) {
  Picture picture;
  const auto at = [&](double given) {
    return operators::Condition(joint, Eigen::VectorXd::Constant(1, given));
  };
  const Eigen::ArrayXd log_marginal = LogMarginal(joint);
  Report report = Describe(joint.domain, log_marginal, arguments, spec);
  Eigen::ArrayXXd out(joint.values.rows(), std::ssize(queries));
  for (Index k = 0; k < out.cols(); ++k) {
    const auto conditional = WithContext("--at", [&] { return at(queries[k]); });
    out.col(k) = conditional.density;
    picture.slices.push_back({Label(given_scale, queries[k]),
                              0,
                              queries[k],
                              {estimator::Status::kOk, operators::Coordinate(conditional)}});
    report.rows.push_back(
        {io::Json::array({queries[k]}),
         io::Json::array({std::exp(conditional.log_marginal), conditional.log_marginal,
                          std::exp(conditional.LogAmplification())}),
         {picture.slices.back().answer, spec}});
  }

  const auto supported = [&](double given) -> std::optional<operators::Univariate> {
    for (const auto& corner : joint.domain.given.Corners(Eigen::VectorXd::Constant(1, given))) {
      if (std::isfinite(log_marginal[corner.node])) return operators::Coordinate(at(given));
    }
    return std::nullopt;
  };
  if (!arguments.plot.empty())
    picture.maps = {estimator::MapConditional(given_scale, target, spec.quantiles, supported)};
  if (!arguments.out.empty()) {
    if (queries.empty()) out = Kernel(std::move(joint));
    densities::WriteValues(arguments.out, out, arguments.target_axis == 0);
  }
  if (!arguments.plot.empty()) plot::WriteFigure(arguments.plot, Panels(picture));
  if (arguments.format == "csv") Note(report.heading.substr(0, report.heading.size() - 1));
  return Render(report, arguments.format);
}

}  // namespace

void RunExact(const Arguments& arguments) {
  const SummarySpec spec(arguments, "0.5,0.9");
  std::vector<double> queries(arguments.at.size());
  std::ranges::transform(arguments.at, queries.begin(), QueryNumber);
  const auto target = io::Range("--target-range", arguments.target_range);
  const auto given = io::Range("--given-range", arguments.given_range);
  Require(arguments.out.empty() || io::Extension(arguments.out) == ".npy",
          "--out: the name {} must end in .npy", arguments.out);
  Field joint =
      densities::ReadField(arguments.data, {{target}, {given}, arguments.target_axis == 0});

  const plot::Scale across{"target", target.first, target.second};
  const plot::Scale along{"given", given.first, given.second};
  Print(WithContext(io::DisplayName(arguments.data), [&] {
    CheckValues(joint, arguments);
    return arguments.log ? Run(LogField{joint.domain, std::move(joint.values)}, arguments, spec,
                               queries, across, along)
                         : Run(std::move(joint), arguments, spec, queries, across, along);
  }));
}

}  // namespace condop::cli
