// The test problem of the conditioning paper's appendix F: random Gaussian mixtures on [-6, 6]^2,
// known exactly or through samples, and the forms in which a model may be shown them.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <string>

#include "densities/gaussian_mixture.h"
#include "experiments/harness/learning.h"

namespace condop::experiments {

inline constexpr double kPaperRange = 6;

enum class Encoding : std::uint8_t {
  kDensity,     // The joint at the nodes. The output is the kernel.
  kLogDensity,  // Both as logarithms.
  kHistogram,   // The samples' density in the cell about each node.
  kPoints,      // The centroid and weight of each occupied cell. The output is a mixture.
  // For a graph transformer, which is asked for logits at pairs (x, y):
  kSampleTokens,  // Each sample is a token.
  kScattered,     // Each token is a uniform random point, with the joint's density there.
};

NLOHMANN_JSON_SERIALIZE_ENUM(Encoding, {{Encoding::kDensity, "density"},
                                        {Encoding::kLogDensity, "log_density"},
                                        {Encoding::kHistogram, "histogram"},
                                        {Encoding::kPoints, "points"},
                                        {Encoding::kSampleTokens, "sample_tokens"},
                                        {Encoding::kScattered, "scattered"}})

struct MixtureData {
  int parts = 3;  // K.
  int nodes = 64;
  int samples = 2000;  // Or scattered points.
  Encoding encoding = Encoding::kDensity;
  bool coordinates = false;  // Adds the channels x and y, as the paper does for its FNO.
  double cell = 0.375;       // The side of a cell of kPoints.
  int rows = 8;              // Of the kernel, that a graph transformer is asked for in training.
  double range = kPaperRange;
  // Multiplies kDensity and kHistogram. The first layer could learn it, but slowly.
  double scale = 1;

  CONDOP_SETTINGS(MixtureData, parts, nodes, samples, encoding, coordinates, cell, rows, range,
                  scale)

  [[nodiscard]] bool gridded() const { return encoding <= Encoding::kLogDensity; }
  [[nodiscard]] bool tokens() const { return encoding >= Encoding::kSampleTokens; }
};

[[nodiscard]] MixtureData ReadMixtureData(const io::Json& json);

// What an estimator may see. A part that it is not given is empty.
struct Observation {
  densities::LogField joint;  // Exact, or estimated. It always has the domain.
  Eigen::MatrixXd samples;
  Eigen::MatrixXd scattered;  // Columns of x, y and the log density.
};

struct MixtureCase {
  densities::GaussianMixture truth;
  Observation seen;
};

enum class Access : std::uint8_t {
  kExact,
  kSamples,
  kKde,  // The samples, and their kernel estimate with Silverman's covariance.
  kScattered,
  kInterpolated,  // The scattered values, and a cubic spline through their logarithms.
};

// A case has the same mixture and samples whatever the access and the nodes.
[[nodiscard]] MixtureCase DrawCase(const MixtureData& data, Access access, Random& random);

[[nodiscard]] Task MixtureTask(const RunSettings& settings);

// The model's p(x | y) at the observation's nodes.
[[nodiscard]] Eigen::ArrayXXd Predict(const Learned& model, const Observation& seen);

// What the model is given for nothing, beyond the paper's raw inputs and outputs.
[[nodiscard]] std::string BuiltIn(const Learned& model);

}  // namespace condop::experiments
