#include "estimator/joint_model.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "base/error.h"
#include "estimator/check_report.h"
#include "estimator/joint_check.h"
#include "python/bindings/arrays.h"

namespace condop::python {
namespace {

using estimator::JointModel;
using estimator::Queries;
using Names = std::vector<std::string>;

JointModel Fit(table::Frame& frame, const Names& targets, Names given, std::string weights,
               std::string exposure, std::string groups, Names categorical, Names missing,
               std::string_view decimal, std::string_view effort, std::string_view target_type,
               const std::vector<std::pair<double, double>>& bounds,
               const std::optional<nb::bytes>& model) {
  estimator::CheckGivenCount(given.size());
  Require(bounds.size() == targets.size(), "each target needs its bounds");
  estimator::JointOptions options{
      .shared = {.given = std::move(given),
                 .weights = std::move(weights),
                 .categorical = std::move(categorical),
                 .spelling = {std::move(missing), table::DecimalNamed(decimal)},
                 .target_type = estimator::TargetTypeNamed(target_type),
                 .effort = estimator::EffortNamed(effort),
                 .exposure = std::move(exposure),
                 .groups = std::move(groups)}};
  if (model) options.shared.model.emplace(std::string(View(*model)));
  for (std::size_t k = 0; k < targets.size(); ++k)
    options.targets.push_back({targets[k], {bounds[k].first, bounds[k].second}});
  return Released([&] { return JointModel::Fit(std::move(frame), options); });
}

// The i-th row of `targets` goes with the query rows[i].
Output LogLikelihoods(const JointModel& model, const Queries& queries, const Indices& rows,
                      const Input& targets) {
  Queries given{queries.givens};
  for (const std::size_t row : std::span(rows.data(), rows.size())) {
    Require(row < queries.size(), "there is no query {}", row);
    given.values.append_range(queries.Row(row));
  }
  const Queries values{model.factors().size(), {std::from_range, Values(targets)}};
  return ToArray(Released([&] { return model.LogLikelihoods(given, values); }));
}

auto Check(const JointModel& model, const table::Frame* test, const std::string& weights,
           std::string_view name) {
  const estimator::HoldOut split = estimator::HoldOutNamed(name);
  table::Notes notes;
  std::string report = Released([&] {
    if (model.size() == 1) {
      const estimator::TableModel& only = model.first();
      return io::DumpJson(CheckReport(
          only, test == nullptr ? only.Check(split) : only.Check(*test, weights, notes, split)));
    }
    return io::DumpJson(CheckReport(model, test == nullptr
                                               ? CheckJoint(model, split)
                                               : CheckJoint(model, *test, weights, notes, split)));
  });
  return std::pair(std::move(report), std::move(notes));
}

}  // namespace

void BindJointModel(nb::module_& module) {
  nb::class_<JointModel>(module, "JointModel")
      .def(nb::init<estimator::TableModel>())
      .def_static("fit", Fit, nb::arg(), nb::arg("targets"), nb::arg("given"), nb::arg("weights"),
                  nb::arg("exposure"), nb::arg("groups"), nb::arg("categorical"),
                  nb::arg("missing"), nb::arg("decimal"), nb::arg("effort"), nb::arg("target_type"),
                  nb::arg("bounds"), nb::arg("model").none())
      .def_static("load", [](const nb::bytes& path) { return JointModel::Load(View(path)); })
      .def_static("parse", [](const nb::bytes& bytes) { return JointModel::Parse(View(bytes)); })
      .def("save",
           [](const JointModel& model, const nb::bytes& path) {
             Released([&, file = View(path)] { return model.Save(file), true; });
           })
      .def("encode",
           [](const JointModel& model) {
             const std::string bytes = Released([&] { return model.Encode(); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("factors",
           [](const JointModel& model) { return std::vector(std::from_range, model.factors()); })
      .def("marginal", [](const JointModel& model,
                          int target) { return Released([&] { return model.Marginal(target); }); })
      .def("notes", &JointModel::notes)
      .def("log_likelihood", LogLikelihoods)
      .def("sample",
           [](const JointModel& model, const Queries& queries, std::size_t count,
              std::uint64_t seed) {
             Random random{seed};
             return ToArray(Released([&] { return model.Sample(queries, count, random); }));
           })
      .def("score",
           [](const JointModel& model, table::Frame& frame, const std::string& weights) {
             table::Notes notes;
             const double score =
                 Released([&] { return ScoreJoint(model, std::move(frame), weights, notes); });
             return std::pair(score, notes);
           })
      .def("check", Check, nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace condop::python
