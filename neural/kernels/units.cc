#include "neural/kernels/units.h"

#include "base/error.h"

namespace condop::kernels {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using std::int64_t;

std::pair<ArrayXd, ArrayXd> Columns(const Units& units, int64_t channels) {
  Require(std::ssize(units.shift) == channels && std::ssize(units.scale) == channels,
          "there are {} channels, but the model was trained with {}", channels, units.shift.size());
  return {ArrayXd::Map(units.shift.data(), channels), ArrayXd::Map(units.scale.data(), channels)};
}

}  // namespace

Eigen::MatrixXd Units::Standard(const ArrayXXd& values) const {
  const auto [offset, factor] = Columns(*this, values.rows());
  return (values.colwise() - offset).colwise() / factor;
}

ArrayXXd Units::Restore(const io::FloatArray& array) const {
  const int64_t channels = array.shape.back();
  const auto [offset, factor] = Columns(*this, channels);
  const auto values =
      Eigen::ArrayXXf::Map(array.values.data(), channels, std::ssize(array.values) / channels);
  Require(values.allFinite(), "the output is not finite; is the input in the units of training?");
  return (values.cast<double>().colwise() * factor).colwise() + offset;
}

}  // namespace condop::kernels
