#include "estimator/filter.h"

#include <nanobind/stl/vector.h>

#include "base/error.h"
#include "python/bindings/arrays.h"

namespace condop::python {
namespace {

using Eigen::ArrayXd;
using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Table = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

Eigen::MatrixXd Copied(const Table& table) {
  return Rows::Map(table.data(), static_cast<Eigen::Index>(table.shape(0)),
                   static_cast<Eigen::Index>(table.shape(1)));
}

// Each noise is a standard deviation, or a function from values of h to log-likelihoods.
Output Assimilate(const Table& forecast, const Table& predicted, const std::vector<double>& values,
                  const std::vector<nb::object>& noises, std::uint64_t seed) {
  const Eigen::MatrixXd h = Copied(predicted);
  Require(std::ssize(values) == h.cols() && noises.size() == values.size(),
          "each observation needs a value and a noise");
  std::vector<estimator::Observation> observations;
  for (Eigen::Index k = 0; k < h.cols(); ++k) {
    if (!nb::isinstance<nb::callable>(noises[k])) {
      observations.push_back(
          estimator::NormalObservation(h.col(k), values[k], nb::cast<double>(noises[k])));
      continue;
    }
    const auto call = [function = nb::handle(noises[k])](const ArrayXd& at) -> ArrayXd {
      const nb::gil_scoped_acquire acquire;
      const auto logs = nb::cast<Input>(function(ToArray({at.begin(), at.end()})));
      return ArrayXd::Map(logs.data(), static_cast<Eigen::Index>(logs.size()));
    };
    observations.push_back({h.col(k), call, values[k]});
  }
  const Eigen::MatrixXd members = Copied(forecast);
  Random random{seed};
  const Rows analysis =
      Released([&] { return estimator::Assimilate(members, observations, random); });
  return ToArray({analysis.data(), analysis.data() + analysis.size()},
                 {forecast.shape(0), forecast.shape(1)});
}

}  // namespace

void BindFilter(nb::module_& module) { module.def("assimilate", Assimilate); }

}  // namespace condop::python
