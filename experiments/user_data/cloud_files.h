// A user's point clouds, from .npy files. A point with a NaN is absent, so clouds may differ in
// size.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "experiments/user_data/user_program.h"
#include "io/arrays/npy.h"
#include "io/json.h"

namespace condop::experiments {

// Arrays are [channels, points], and hold only the points that are present.
struct Cloud {
  Eigen::ArrayXXd points;
  Eigen::ArrayXXd values;  // May have no channels.
  Eigen::ArrayXd weights;
  Eigen::ArrayXXd queries;
  Eigen::ArrayXXd outputs;          // May have no channels.
  std::vector<Eigen::Index> asked;  // Each query's place in its file.
};

class CloudFiles {
 public:
  // Of --points, --values, --weights, --queries and --outputs. Without --queries, the points are
  // the queries. Refuses shapes that disagree, and names the files.
  explicit CloudFiles(const Files& files);

  [[nodiscard]] std::int64_t cases() const { return cases_; }
  // In a file, absent ones included.
  [[nodiscard]] std::int64_t queries() const;
  [[nodiscard]] bool OutputsHaveChannels() const { return output_channels_; }

  // Refuses a case with no point, no query or a negative weight.
  [[nodiscard]] Cloud Case(std::int64_t index) const;
  [[nodiscard]] io::Json Hashes() const;

 private:
  [[nodiscard]] Eigen::ArrayXXd Block(const std::string& option, std::int64_t index,
                                      std::int64_t count) const;

  std::map<std::string, io::NpyArray> arrays_;  // Each [cases or 1, count, channels].
  std::int64_t cases_ = 1;
  bool output_channels_ = false;
};

}  // namespace condop::experiments
