// Joint draws as a corner plot: each target's histogram, and below those each pair's scatter.
#pragma once

#include <filesystem>

#include "estimator/joint_model.h"

namespace condop::cli {

// Of the first few targets, at one value of the givens.
void WriteCornerPlot(const std::filesystem::path& path, const estimator::JointModel& model,
                     const estimator::Point& given);

}  // namespace condop::cli
