#include <nanobind/stl/string_view.h>

#include "base/version.h"
#include "python/bindings/arrays.h"

NB_MODULE(_core, module) {
  module.attr("version") = condop::kVersion;
  condop::python::BindFrame(module);
  condop::python::BindTableModel(module);
  condop::python::BindJointModel(module);
  condop::python::BindFilter(module);
  condop::python::BindOperators(module);
}
