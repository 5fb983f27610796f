// Between functions and the arrays that models take: [target, given, channels] on D x E, or
// [tokens, channels] for a cloud.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "densities/field.h"
#include "io/arrays/safetensors.h"

namespace condop::experiments {

// [lower, upper]^2, with even nodes that include both ends.
[[nodiscard]] densities::Domain Square(double lower, double upper, Eigen::Index nodes);

// Values under 1e-30 in size become 0, since subnormal floats are slow.
[[nodiscard]] io::FloatArray Channels(const std::vector<Eigen::ArrayXXd>& channels);

// Columns become the rows of [count, channels].
[[nodiscard]] io::FloatArray Rows(const Eigen::MatrixXd& columns);

// The blocks' rows, one block below another, and then an equal weight for each token.
[[nodiscard]] io::FloatArray Tokens(const std::vector<Eigen::MatrixXd>& blocks);

// Of an array with one channel. Without an axis for the given, it is one column.
[[nodiscard]] Eigen::ArrayXXd Values(const io::FloatArray& array);

// sum |estimate - truth| / sum |truth|, over the nodes.
[[nodiscard]] double RelativeL1(const Eigen::ArrayXXd& estimate, const Eigen::ArrayXXd& truth);

}  // namespace condop::experiments
