#include "experiments/user_data/user_data.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/hash2/xxhash.hpp>
#include <cmath>

#include "base/error.h"
#include "experiments/harness/fields.h"
#include "io/file.h"

namespace condop::experiments {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using std::int64_t;

Units MeasureUnits(Scaling scaling, const std::vector<int64_t>& cases,
                   const std::function<ArrayXXd(int64_t)>& values) {
  // Measured from one of its own values, a constant channel has a spread of exactly 0.
  ArrayXd shift = values(cases.front()).col(0);
  ArrayXd scale = ArrayXd::Zero(shift.size());
  const auto mean = [&](int power) {
    ArrayXd sum = ArrayXd::Zero(shift.size());
    for (const int64_t i : cases) sum += (values(i).colwise() - shift).pow(power).rowwise().mean();
    return (sum / std::ssize(cases)).eval();
  };
  if (scaling == Scaling::kRange) {
    ArrayXd upper = shift;
    for (const int64_t i : cases) {
      const ArrayXXd f = values(i);
      shift = shift.min(f.rowwise().minCoeff());
      upper = upper.max(f.rowwise().maxCoeff());
    }
    scale = upper - shift;
  } else {
    shift = scaling == Scaling::kStandard ? (shift + mean(1)).eval() : scale;
    if (scaling != Scaling::kNone) scale = mean(2).sqrt();
  }
  scale = (scale > 0).select(scale, 1);
  return {{shift.begin(), shift.end()}, {scale.begin(), scale.end()}};
}

io::NpyArray ReadCases(const std::string& path, bool gaps) {
  io::NpyArray array = io::InCOrder(io::ReadNpy(path));
  Require(!array.shape.empty() && !array.values.empty(),
          "{} has the shape {}, which holds no cases", io::DisplayName(path), array.shape);
  const auto wild = std::ranges::find_if(
      array.values, [&](double v) { return std::isnan(v) ? !gaps : std::abs(v) > 1e150; });
  if (wild != array.values.end()) {
    Refuse("{}: case {} holds {}, but values must be finite, and at most 1e150 in size",
           io::DisplayName(path),
           (wild - array.values.begin()) / (std::ssize(array.values) / array.shape.front()), *wild);
  }
  return array;
}

std::string Hash(const io::NpyArray& array) {
  boost::hash2::xxhash_64 hash;
  hash.update(array.values.data(), array.values.size() * sizeof(double));
  return fmt::format("{} {:016x}", array.shape, hash.result());
}

HoldOut::HoldOut(int64_t cases, RunSettings& settings) {
  RequireWithin("the number of cases", cases, 2, 100'000'000);
  RequireWithin("validation_cases", settings.validation_cases, 1, 100'000'000);
  settings.validation_cases = std::clamp<int>(cases / 10, 1, settings.validation_cases);
  settings.training_cases = cases - settings.validation_cases;
  // Files are often sorted, so their last cases would not be typical.
  training = Epochs(cases, static_cast<int>(cases), 0).Cases(0);
  validation.assign(training.begin() + settings.training_cases, training.end());
  training.resize(settings.training_cases);
}

Task HoldOut::MakeTask(const Source& source, kernels::InputDescription input) const {
  return {[source, cases = training](int64_t i) { return source(cases[i]); },
          [source, cases = validation](int64_t i) { return source(cases[i]); }, std::move(input)};
}

void CaseErrors::Add(const ArrayXXd& estimate, const ArrayXXd& truth) {
  Require(estimate.rows() == truth.rows(), "the outputs have {} channels, but the model gives {}",
          truth.rows(), estimate.rows());
  errors_["sup"].push_back((estimate - truth).abs().maxCoeff());
  if ((truth == 0).all()) return;
  errors_["relative L1"].push_back(RelativeL1(estimate, truth));
  errors_["relative L2"].push_back((estimate - truth).matrix().norm() / truth.matrix().norm());
}

Table CaseErrors::Summary() const {
  Table table{"Errors"};
  for (const auto& [name, values] : errors_) {
    table.rows.push_back({{"error", name},
                          {"cases", values.size()},
                          {"median", Median(values)},
                          {"max", std::ranges::max(values)}});
  }
  return table;
}

}  // namespace condop::experiments
