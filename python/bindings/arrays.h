// NumPy arrays in and out of the extension. The Python layer has already made them contiguous.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/interrupt.h"

namespace condop::python {

namespace nb = nanobind;

using Input = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
using Indices = nb::ndarray<const std::int64_t, nb::c_contig, nb::device::cpu>;
using Output = nb::ndarray<nb::numpy, double>;

[[nodiscard]] inline std::span<const double> Values(const Input& array) {
  return {array.data(), array.size()};
}

[[nodiscard]] inline std::string_view View(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

// The array takes over the values. Flat if no shape is given.
[[nodiscard]] inline Output ToArray(std::vector<double> values,
                                    std::vector<std::size_t> shape = {}) {
  if (shape.empty()) shape = {values.size()};
  auto* const owned = new std::vector(std::move(values));
  const nb::capsule owner(owned,
                          [](void* p) noexcept { delete static_cast<std::vector<double>*>(p); });
  return {owned->data(), shape.size(), shape.data(), owner};
}

// Returns work(), while other Python threads run. It must touch no Python object.
// If a signal's handler raises, as that of Ctrl-C does, the work stops and the error is passed on.
template <class Work>
auto Released(const Work& work) {
  try {
    const InterruptScope scope([] {
      const nb::gil_scoped_acquire acquire;
      return PyErr_CheckSignals() != 0;
    });
    const nb::gil_scoped_release release;
    auto result = work();
    CheckInterrupt();  // The request may have come during the last step.
    return result;
  } catch (...) {
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    throw;
  }
}

void BindFilter(nb::module_& module);
void BindFrame(nb::module_& module);
void BindJointModel(nb::module_& module);
void BindTableModel(nb::module_& module);
void BindOperators(nb::module_& module);

}  // namespace condop::python
