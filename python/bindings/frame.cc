#include "table/frame.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <limits>

#include "python/bindings/arrays.h"
#include "table/names.h"
#include "table/time.h"

namespace condop::python {
namespace {

using table::Frame;
using Names = std::vector<std::string>;
using Ticks = nb::ndarray<const std::int64_t, nb::c_contig, nb::device::cpu>;

void AddNumbers(Frame& frame, std::string name, const Input& values) {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  frame.columns.emplace_back(std::move(name),
                             std::vector(Values(values).begin(), Values(values).end()));
}

void AddTimes(Frame& frame, std::string name, const Ticks& ticks, std::int64_t ticks_per_second) {
  constexpr std::int64_t kNotATime = std::numeric_limits<std::int64_t>::min();
  std::vector<double> seconds;
  for (const std::int64_t tick : std::span(ticks.data(), ticks.size()))
    seconds.push_back(tick == kNotATime ? NAN : table::Seconds(tick, ticks_per_second));
  frame.columns.emplace_back(std::move(name), std::move(seconds), table::Kind::kTime);
}

// `spell` turns a cell that is not a string into one.
void AddCells(Frame& frame, std::string name, const nb::list& cells, bool category,
              const nb::callable& spell) {
  table::RawColumn& column = frame.columns.emplace_back(std::move(name));
  column.category = category;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (row % 65536 == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
    const nb::object cell = cells[row];
    column.Add(nb::cast<std::string_view>(nb::isinstance<nb::str>(cell) ? cell : spell(cell)),
               static_cast<std::int64_t>(row));
  }
}

}  // namespace

void BindFrame(nb::module_& module) {
  nb::class_<table::Note>(module, "Note")
      .def_ro("text", &table::Note::text)
      .def_ro("warning", &table::Note::warning);
  nb::class_<Frame>(module, "Frame")
      .def(nb::init())
      .def("add_numbers", AddNumbers)
      .def("add_times", AddTimes)
      .def("add_cells", AddCells);
  module.def("find_column", [](const Names& names, std::string_view wanted) {
    return table::FindColumn(names, wanted);
  });
  module.def("require_column", [](const Names& names, std::string_view wanted) {
    return table::RequireColumn(names, wanted);
  });
  module.def("spell", table::Spell);
}

}  // namespace condop::python
