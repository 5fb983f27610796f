#include <nanobind/stl/string_view.h>

#include "base/version.h"
#include "python/arrays.h"

NB_MODULE(_core, module) {
  module.attr("version") = condop::kVersion;
  condop::python::BindEstimator(module);
  condop::python::BindOperators(module);
}
