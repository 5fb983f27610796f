#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "base/error.h"
#include "base/random.h"
#include "estimator/bands.h"
#include "estimator/conditional_density.h"
#include "estimator/distinct.h"
#include "python/arrays.h"

namespace condop::python {
namespace {

using estimator::Band;
using estimator::Point;
using estimator::Pretrained;
using operators::Univariate;

std::vector<double> Copy(const Input& array) { return {array.data(), array.data() + array.size()}; }

// It keeps the rows, for bands, figures and pickles.
class Fit {
 public:
  Fit(estimator::Samples samples, estimator::Options options)
      : samples_(std::move(samples)), options_(std::move(options)), density_(samples_, options_) {}

  [[nodiscard]] const estimator::Samples& samples() const { return samples_; }
  [[nodiscard]] const estimator::ConditionalDensity& density() const { return density_; }

  // `given` is [queries, givens].
  [[nodiscard]] std::vector<Point> Points(const Input& given) const {
    const std::size_t width = samples_.given.size();
    Require(given.ndim() == 2 && given.shape(1) == width, "each query needs {} given value(s)",
            width);
    std::vector<Point> points(given.shape(0));
    for (std::size_t i = 0; i < points.size(); ++i)
      std::copy_n(given.data() + i * width, width, points[i].begin());
    return points;
  }

  [[nodiscard]] Band BandAt(const Point& given, double probability) const {
    return FitBands().At(given, probability);
  }
  const estimator::Bands& FitBands() const {
    const std::scoped_lock lock(mutex_);
    return bands_ ? *bands_ : bands_.emplace(density_, samples_, options_);
  }

 private:
  estimator::Samples samples_;
  estimator::Options options_;
  estimator::ConditionalDensity density_;
  mutable std::mutex mutex_;
  mutable std::optional<estimator::Bands> bands_;
};

// One number for each pair of a query and a value.
template <double (Univariate::*summary)(double) const>
Output Evaluate(const Fit& fit, const Input& given, const Input& values) {
  return ToArray(Released([&] {
    const std::vector<Point> points = fit.Points(given);
    Require(points.size() == values.size(), "each query needs one value");
    std::vector<double> result(points.size());
    estimator::ForEachDistinct(points, [&](const Point& point, std::span<const std::size_t> alike) {
      const Univariate distribution = fit.density().At(point);
      for (const std::size_t i : alike) result[i] = (distribution.*summary)(values.data()[i]);
    });
    return result;
  }));
}

template <operators::Interval (Band::*summary)(double) const>
Output EvaluateBand(const Fit& fit, const Input& given, const Input& values, double probability) {
  std::vector<double> ends = Released([&] {
    const std::vector<Point> points = fit.Points(given);
    Require(points.size() == values.size(), "each query needs one value");
    std::vector<double> result(2 * points.size());
    fit.FitBands();  // Here, where it has every core.
    estimator::ForEachDistinct(points, [&](const Point& point, std::span<const std::size_t> alike) {
      const Band band = fit.BandAt(point, probability);
      for (const std::size_t i : alike) {
        const auto [lower, upper] = (band.*summary)(values.data()[i]);
        result[i] = lower;
        result[points.size() + i] = upper;
      }
    });
    return result;
  });
  return ToArray(std::move(ends), {2, values.size()});
}

// One result for each query.
template <class Summary>
auto Summarise(const Fit& fit, const Input& given, const Summary& summary) {
  return Released([&] {
    const std::vector<Point> points = fit.Points(given);
    std::vector<decltype(summary(Point{}))> result(points.size());
    estimator::ForEachDistinct(points, [&](const Point& point, std::span<const std::size_t> alike) {
      const auto value = summary(point);
      for (const std::size_t i : alike) result[i] = value;
    });
    return result;
  });
}

void MakeFit(Fit* fit, const Input& target, const std::vector<Input>& given,
             const std::optional<Input>& weight, std::array<bool, estimator::kMaxGivens> category,
             std::string_view type, std::pair<double, double> bounds, const Pretrained& model) {
  Released([&] {
    estimator::Samples samples{Copy(target), {}, weight ? Copy(*weight) : std::vector<double>()};
    for (const Input& column : given) samples.given.push_back(Copy(column));
    new (fit)
        Fit(std::move(samples),
            {estimator::TargetTypeNamed(type), {bounds.first, bounds.second}, category, model});
  });
}

nb::tuple Rows(const Fit& fit) {
  const auto& [target, given, weight] = fit.samples();
  nb::list columns;
  for (const std::vector<double>& column : given) columns.append(nb::cast(ToArray(column)));
  return nb::make_tuple(nb::cast(ToArray(target)), columns,
                        weight.empty() ? nb::none() : nb::cast(ToArray(weight)));
}

auto Regions(const Fit& fit, const Input& given, double probability) {
  return Summarise(fit, given, [&](const Point& point) {
    std::vector<std::pair<double, double>> region;
    for (const auto& [lower, upper] : fit.density().At(point).HighestDensityRegion(probability))
      region.emplace_back(lower, upper);
    return region;
  });
}

}  // namespace

void BindEstimator(nb::module_& module) {
  nb::class_<Pretrained>(module, "Model")
      .def("__init__",
           [](Pretrained* model, const nb::bytes& bytes) {
             new (model) Pretrained(std::string(bytes.c_str(), bytes.size()));
           })
      .def_static("shipped", &Pretrained::Shipped)
      .def("to_bytes",
           [](const Pretrained& model) {
             return nb::bytes(model.bytes().data(), model.bytes().size());
           })
      .def("sha256", &Pretrained::Hash);

  nb::class_<Fit>(module, "Fit")
      .def("__init__", MakeFit, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg())
      .def("rows", Rows)
      .def("effective_rows", [](const Fit& fit) { return fit.density().effective_rows(); })
      .def("target_type", [](const Fit& fit) { return fit.density().target_facts().Type(); })
      .def("point_masses",
           [](const Fit& fit) { return ToArray(fit.density().target_facts().point_masses); })
      .def("pdf", Evaluate<&Univariate::Pdf>)
      .def("mass", Evaluate<&Univariate::Mass>)
      .def("cdf", Evaluate<&Univariate::Cdf>)
      .def("quantile", Evaluate<&Univariate::Quantile>)
      .def("pdf_band", EvaluateBand<&Band::Pdf>)
      .def("quantile_band", EvaluateBand<&Band::Quantile>)
      .def("hdr", Regions)
      .def("mean",
           [](const Fit& fit, const Input& given) {
             return ToArray(
                 Summarise(fit, given, [&](const Point& p) { return fit.density().At(p).Mean(); }));
           })
      .def("extrapolates", [](const Fit& fit, const Input& given) {
        return ToArray(Summarise(
            fit, given, [&](const Point& p) { return fit.density().Extrapolates(p) ? 1.0 : 0.0; }));
      });

  module.def("uniforms", [](std::uint64_t seed, std::size_t count) {
    Random random{seed};
    std::vector<double> values(count);
    for (double& value : values) value = random.Uniform();
    return ToArray(std::move(values));
  });
}

}  // namespace condop::python
