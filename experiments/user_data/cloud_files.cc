#include "experiments/user_data/cloud_files.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "experiments/user_data/user_data.h"

namespace condop::experiments {

using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::placeholders::all;
using std::int64_t;

CloudFiles::CloudFiles(const Files& files) {
  for (const auto& [option, path] : files) {
    if (path.empty()) continue;
    std::vector<int64_t>& shape = (arrays_[option] = ReadCases(path, true)).shape;
    const bool coordinates = option == "--points" || option == "--queries";
    const bool weights = option == "--weights";
    if (option == "--outputs") output_channels_ = shape.size() == 3;
    Require(weights ? shape.size() <= 2 : shape.size() == 2 || shape.size() == 3,
            "{} {} has the shape {}; see --help for what it may be", option, path, shape);
    if (shape.size() == (weights ? 1 : coordinates ? 2 : 0)) shape.insert(shape.begin(), 1);
    shape.resize(3, 1);
    Require(!coordinates || shape[2] <= 16,
            "{} {} has points of {} coordinates, and the limit is 16. Its last axis must hold the "
            "coordinates, even if there is one",
            option, path, shape[2]);
    cases_ = std::max(cases_, shape[0]);
  }
  for (const auto& [option, array] : arrays_) {
    const bool shared = array.shape[0] == 1 && option != "--values" && option != "--outputs";
    Require(shared || array.shape[0] == cases_, "{} has {} cases, but another file has {}",
            files.at(option), array.shape[0], cases_);
    const bool asked = option == "--queries" || option == "--outputs";
    const int64_t count = asked ? queries() : arrays_.at("--points").shape[1];
    Require(array.shape[1] == count, "{} has {} points in a case, but there are {} {}",
            files.at(option), array.shape[1], count, asked ? "queries" : "in --points");
  }
}

int64_t CloudFiles::queries() const {
  return arrays_.at(arrays_.contains("--queries") ? "--queries" : "--points").shape[1];
}

ArrayXXd CloudFiles::Block(const std::string& option, int64_t index, int64_t count) const {
  const auto found = arrays_.find(option);
  if (found == arrays_.end()) return {0, count};
  const auto& [shape, order, values] = found->second;
  return ArrayXXd::Map(&values[index % shape[0] * count * shape[2]], shape[2], count);
}

Cloud CloudFiles::Case(int64_t index) const {
  const int64_t count = arrays_.at("--points").shape[1];
  const ArrayXXd points = Block("--points", index, count);
  const ArrayXXd values = Block("--values", index, count);
  const ArrayXXd weights =
      arrays_.contains("--weights") ? Block("--weights", index, count) : ArrayXXd::Ones(1, count);
  const bool own = arrays_.contains("--queries");
  const ArrayXXd places = own ? Block("--queries", index, queries()) : points;
  const ArrayXXd outputs = Block("--outputs", index, queries());
  Require(!(weights < 0).any(), "case {} has a negative weight", index);

  const auto present = [&](Index j) {
    return !points.col(j).hasNaN() && !values.col(j).hasNaN() && weights(j) > 0;
  };
  std::vector<Index> kept;
  std::vector<Index> asked;
  for (Index j = 0; j < count; ++j) {
    if (present(j)) kept.push_back(j);
  }
  for (Index j = 0; j < places.cols(); ++j) {
    if ((own ? !places.col(j).hasNaN() : present(j)) && !outputs.col(j).hasNaN())
      asked.push_back(j);
  }
  Require(!kept.empty() && !asked.empty(), "case {} has no {} without a NaN", index,
          kept.empty() ? "point" : "query");
  return {points(all, kept),
          values(all, kept),
          weights(0, kept).transpose() / weights(0, kept).maxCoeff(),
          places(all, asked),
          outputs(all, asked),
          asked};
}

io::Json CloudFiles::Hashes() const {
  io::Json hashes;
  for (const char* option : {"--points", "--values", "--weights", "--queries", "--outputs"})
    hashes[option + 2] = arrays_.contains(option) ? Hash(arrays_.at(option)) : "";
  return hashes;
}

}  // namespace condop::experiments
