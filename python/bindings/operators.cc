#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/error.h"
#include "densities/joint_file.h"
#include "io/arrays/npy.h"
#include "neural/kernels/model_file.h"
#include "neural/kernels/runtime.h"
#include "neural/kernels/units.h"
#include "operators/condition.h"
#include "operators/pair_bounds.h"
#include "python/bindings/arrays.h"

namespace condop::python {
namespace {

using densities::Field;
using Range = std::pair<double, double>;

std::vector<std::int64_t> Shape(const Input& array) {
  return {array.shape_ptr(), array.shape_ptr() + array.ndim()};
}

// `array` is [given node, target node], which is the order of a field in memory.
Field ToField(const Input& array, Range target, Range given) {
  io::NpyArray npy{.shape = Shape(array)};
  npy.values.assign(array.data(), array.data() + array.size());
  return densities::ToField(npy, {{target}, {given}, /*target_first=*/false});
}

template <class Joint>
Eigen::ArrayXXd Slices(const Joint& joint, std::span<const double> given) {
  Eigen::ArrayXXd slices(joint.values.rows(), std::ssize(given));
  for (Eigen::Index k = 0; k < slices.cols(); ++k) {
    slices.col(k) = operators::Condition(joint, Eigen::VectorXd::Constant(1, given[k])).density;
  }
  return slices;
}

Output Exact(const Input& array, Range target, Range given, bool log,
             const std::optional<Input>& at) {
  std::vector<double> values = Released([&] {
    Field joint = ToField(array, target, given);
    Eigen::ArrayXXd result;
    if (log) {
      densities::LogField logs{joint.domain, std::move(joint.values)};
      result =
          at ? Slices(logs, Values(*at)) : Exp(operators::KernelCondition(std::move(logs))).values;
    } else {
      result =
          at ? Slices(joint, Values(*at)) : operators::KernelCondition(std::move(joint)).values;
    }
    return std::vector(result.data(), result.data() + result.size());
  });
  return ToArray(std::move(values), {at ? at->size() : array.shape(0), array.shape(1)});
}

auto Bounds(const Input& p, const Input& q, Range target, Range given, double alpha,
            std::optional<Range> box) {
  return Released([&] {
    const Field first = ToField(p, target, given);
    const Field second = ToField(q, target, given);
    std::optional<densities::Box> b;
    if (box)
      b = {Eigen::VectorXd::Constant(1, box->first), Eigen::VectorXd::Constant(1, box->second)};
    std::vector<std::tuple<std::string, double, double, bool, bool>> rows;
    for (const auto& [statement, bound, unmet] :
         operators::BoundPair(first, second, alpha, b).bounds) {
      if (bound)
        rows.emplace_back(statement, bound->lhs, bound->rhs, bound->Holds(), bound->Empty());
    }
    return rows;
  });
}

class Operator {
 public:
  explicit Operator(const nb::bytes& bytes) : Operator(Parse({bytes.c_str(), bytes.size()})) {}

  // [batch, grid..., channels] in, and the same out.
  [[nodiscard]] Output Apply(const Input& array) const {
    std::vector<std::int64_t> shape = Shape(array);
    std::vector<double> values = Released([&] {
      const std::int64_t points = io::ElementCount(kernels::GridOf(architecture, shape)) * shape[0];
      const Eigen::MatrixXf standard =
          layout_.inputs.Standard(Eigen::ArrayXXd::Map(array.data(), shape.back(), points))
              .cast<float>();
      const io::FloatArray output =
          runtime_.Apply({shape, {standard.data(), standard.data() + standard.size()}});
      shape = output.shape;
      const Eigen::ArrayXXd restored = layout_.outputs.Restore(output);
      return std::vector(restored.data(), restored.data() + restored.size());
    });
    return ToArray(std::move(values), {shape.begin(), shape.end()});
  }

  kernels::Architecture architecture;

 private:
  static kernels::Model Parse(std::string_view bytes) {
    return kernels::ParseModel(bytes, kernels::ParseModelFile(bytes).input.kind);
  }
  static kernels::Units Unchanged(int channels) {
    return {std::vector<double>(channels, 0), std::vector<double>(channels, 1)};
  }

  explicit Operator(kernels::Model model)
      : architecture(model.architecture),
        layout_(model.input.domain.contains("inputs")
                    ? io::ReadSettings<kernels::Layout>(model.input.domain)
                    : kernels::Layout{true, Unchanged(architecture.in_channels),
                                      Unchanged(architecture.out_channels)}),
        runtime_(architecture, std::move(model.weights)) {}

  kernels::Layout layout_;
  kernels::Runtime runtime_;
};

}  // namespace

void BindOperators(nb::module_& module) {
  module.def("exact", Exact, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("bounds", Bounds, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  nb::class_<Operator>(module, "Operator")
      .def(nb::init<const nb::bytes&>())
      .def("apply", &Operator::Apply)
      .def("axes", [](const Operator& o) { return o.architecture.modes.size(); })
      .def("channels", [](const Operator& o) {
        return std::pair(o.architecture.in_channels, o.architecture.out_channels);
      });
}

}  // namespace condop::python
