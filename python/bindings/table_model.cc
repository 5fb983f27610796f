#include "estimator/table_model.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "estimator/density_map.h"
#include "estimator/description.h"
#include "python/bindings/arrays.h"

namespace condop::python {
namespace {

using estimator::Answer;
using estimator::Queries;
using estimator::TableModel;
using Range = std::pair<double, double>;
using Names = std::vector<std::string>;

// For a pickle of 0.2, whose rows are typed already. The target comes first, and any weights last.
TableModel FitTyped(const Names& names, const std::vector<Input>& columns,
                    const std::vector<Names>& levels, std::string_view target_type, Range bounds,
                    const nb::bytes& model) {
  Require(names.size() == columns.size() && names.size() > levels.size(),
          "each column needs a name");
  const auto copy = [&](std::size_t c) {
    return std::vector(Values(columns[c]).begin(), Values(columns[c]).end());
  };
  estimator::TrainingTable table{{.target = {names[0]}}, {copy(0)}};
  for (std::size_t a = 0; a < levels.size(); ++a) {
    table.schema.given.push_back({names[1 + a],
                                  levels[a].empty() ? table::Kind::kNumber : table::Kind::kCategory,
                                  levels[a]});
    table.rows.given.push_back(copy(1 + a));
  }
  if (names.size() > 1 + levels.size()) {
    table.schema.weights = names.back();
    table.rows.weight = copy(names.size() - 1);
  }
  const estimator::FitOptions options{.target_type = estimator::TargetTypeNamed(target_type),
                                      .bounds = {bounds.first, bounds.second},
                                      .model = estimator::Pretrained(std::string(View(model)))};
  return Released([&] { return TableModel::Fit(std::move(table), options); });
}

// Calls write(answer, i) for each i, with the answer to the query rows[i].
void ForEachPair(const TableModel& model, const Queries& queries, const Indices& rows,
                 std::optional<double> confidence,
                 const std::function<void(const Answer&, std::size_t)>& write) {
  constexpr std::int64_t kTaskPairs = 4096;
  // A counting sort of the pairs by their query.
  std::vector<std::size_t> starts(queries.size() + 2);
  for (const std::int64_t row : std::span(rows.data(), rows.size())) ++starts.at(row + 2);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::size_t> pairs(rows.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[starts[rows.data()[i] + 1]++] = i;
  model.ForEachAnswer(queries, confidence,
                      [&](const Answer& answer, std::span<const std::size_t> alike) {
                        for (const std::size_t row : alike) {
                          ParallelRanges(static_cast<std::int64_t>(starts[row + 1] - starts[row]),
                                         kTaskPairs, [&](std::size_t begin, std::size_t end) {
                                           for (std::size_t k = begin; k < end; ++k)
                                             write(answer, pairs[starts[row] + k]);
                                         });
                        }
                      });
}

template <double (Answer::*summary)(double) const>
Output Evaluate(const TableModel& model, const Queries& queries, const Indices& rows,
                const Input& values) {
  Require(rows.size() == values.size(), "each query needs one value");
  return ToArray(Released([&] {
    std::vector<double> result(values.size());
    ForEachPair(model, queries, rows, {}, [&](const Answer& answer, std::size_t i) {
      result[i] = (answer.*summary)(values.data()[i]);
    });
    return result;
  }));
}

template <operators::Interval (Answer::*summary)(double) const>
Output EvaluateBand(const TableModel& model, const Queries& queries, const Indices& rows,
                    const Input& values, double confidence) {
  Require(rows.size() == values.size(), "each query needs one value");
  std::vector<double> result = Released([&] {
    std::vector<double> ends(2 * values.size());
    ForEachPair(model, queries, rows, confidence, [&](const Answer& answer, std::size_t i) {
      const auto [lower, upper] = (answer.*summary)(values.data()[i]);
      ends[i] = lower;
      ends[values.size() + i] = upper;
    });
    return ends;
  });
  return ToArray(std::move(result), {2, values.size()});
}

Output MeanBands(const TableModel& model, const Queries& queries, double confidence) {
  std::vector<double> result = Released([&] {
    std::vector<double> ends(2 * queries.size());
    model.ForEachAnswer(queries, confidence,
                        [&](const Answer& answer, std::span<const std::size_t> rows) {
                          const auto [lower, upper] = answer.MeanBand();
                          for (const std::size_t row : rows) {
                            ends[row] = lower;
                            ends[queries.size() + row] = upper;
                          }
                        });
    return ends;
  });
  return ToArray(std::move(result), {2, queries.size()});
}

auto Regions(const TableModel& model, const Queries& queries, double probability) {
  return Released([&] {
    std::vector<std::vector<Range>> regions(queries.size());
    model.ForEachAnswer(queries, {}, [&](const Answer& answer, std::span<const std::size_t> rows) {
      for (const auto& [lower, upper] : answer.HighestDensityRegion(probability)) {
        for (const std::size_t row : rows) regions[row].emplace_back(lower, upper);
      }
    });
    return regions;
  });
}

Output Statuses(const TableModel& model, const Queries& queries) {
  return ToArray(Released([&] {
    std::vector<double> codes(queries.size());
    ParallelRanges(static_cast<std::int64_t>(codes.size()), 4096,
                   [&](std::size_t begin, std::size_t end) {
                     for (std::size_t i = begin; i < end; ++i)
                       codes[i] = static_cast<double>(model.StatusAt(queries[i]));
                   });
    return codes;
  }));
}

nb::object Coordinates(const std::vector<plot::Point>& points) {
  std::vector<double> values;
  for (const auto& [x, y] : points) values.insert(values.end(), {x, y});
  return nb::cast(ToArray(std::move(values), {points.size(), 2}));
}

nb::dict Map(const TableModel& model, int axis, const std::optional<Queries>& held,
             const std::vector<double>& levels) {
  estimator::Point point = CentralPoint(model);
  for (std::size_t a = 0; held && a < point.size(); ++a) {
    if (!std::isnan(held->values.at(a))) point[a] = held->values[a];
  }
  const estimator::DensityMap map = Released([&] { return MapModel(model, axis, point, levels); });
  nb::dict result;
  for (const auto& [key, scale] :
       {std::pair("given", map.given), {"target", map.target}, {"colour", map.colour}})
    result[key] = nb::make_tuple(scale.label, scale.lower, scale.upper, scale.logarithmic,
                                 scale.names, scale.time, scale.whole);
  result["title"] = map.Title();
  result["values"] =
      ToArray(map.values, {estimator::DensityMap::kColumns, estimator::DensityMap::kRows});
  result["dots"] = Coordinates(map.dots);
  nb::list curves;
  for (const std::vector<plot::Point>& curve : map.curves) curves.append(Coordinates(curve));
  result["curves"] = curves;
  return result;
}

nb::dict Facts(const TableModel& model) {
  const table::Schema& schema = model.schema();
  nb::dict facts;
  facts["target"] = schema.target.name;
  facts["given"] = schema.GivenNames();
  std::vector<std::optional<Names>> levels;
  for (const table::Field& field : schema.given)
    levels.push_back(field.kind == table::Kind::kCategory ? std::optional(field.levels)
                                                          : std::nullopt);
  facts["levels"] = levels;
  facts["missing"] = schema.spelling.missing;
  facts["decimal"] = std::string(schema.spelling.decimal == 0 ? 0 : 1, schema.spelling.decimal);
  facts["bounds"] = Range(model.facts().bounds.lower, model.facts().bounds.upper);
  facts["asked_type"] = NameOf(model.facts().target_type);
  facts["target_type"] = model.density().target_facts().Type();
  facts["point_masses"] = ToArray(ListedValues(model));
  facts["exposure"] = model.density().exposure();
  facts["effective_rows"] = model.density().effective_rows();
  facts["ranked"] = RankedGivens(model);
  facts["importances"] = Importances(model);
  return facts;
}

}  // namespace

void BindTableModel(nb::module_& module) {
  // Now, since a fork while another thread makes them would leave their guards locked.
  for (const int givens : {1, 2}) (void)estimator::Pretrained::Shipped(givens);

  using estimator::Status;
  module.attr("statuses") = nb::make_tuple(
      StatusName(Status::kOk), StatusName(Status::kExtrapolated), StatusName(Status::kMissing));
  const nb::class_<Queries> queries(module, "Queries");
  nb::class_<TableModel>(module, "TableModel")
      .def_static("fit_typed", FitTyped)
      .def("facts", Facts)
      .def("whole", [](const TableModel& model) { return model.density().target_facts().whole; })
      .def("read",
           [](const TableModel& model, table::Frame& frame) {
             return Released([&] {
               estimator::NewRows rows = model.Read(std::move(frame));
               return std::pair(std::move(rows.given), std::move(rows.notes));
             });
           })
      .def("pdf", Evaluate<&Answer::Pdf>)
      .def("mass", Evaluate<&Answer::Mass>)
      .def("cdf", Evaluate<&Answer::Cdf>)
      .def("above", Evaluate<&Answer::Above>)
      .def("z_score", Evaluate<&Answer::ZScore>)
      .def("log_likelihood", Evaluate<&Answer::LogLikelihood>)
      .def("shortfall", Evaluate<&Answer::Shortfall>)
      .def("quantile", Evaluate<&Answer::Quantile>)
      .def("quantiles",
           [](const TableModel& model, const Queries& queries, const Input& levels) {
             return ToArray(Released([&] { return model.Quantiles(queries, Values(levels)); }),
                            {queries.size(), levels.size()});
           })
      .def("pdf_band", EvaluateBand<&Answer::PdfBand>)
      .def("mass_band", EvaluateBand<&Answer::MassBand>)
      .def("mean_band", MeanBands)
      .def("quantile_band", EvaluateBand<&Answer::QuantileBand>)
      .def("hdr", Regions)
      .def("status", Statuses)
      .def("mean",
           [](const TableModel& model, const Queries& queries) {
             return ToArray(Released([&] { return model.Means(queries); }));
           })
      .def("map", Map, nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace condop::python
