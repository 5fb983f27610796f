// Answers many queries at once, so that equal ones share their work.
#pragma once

#include <functional>
#include <span>

#include "estimator/samples.h"

namespace condop::estimator {

// Calls visit(point, indices) from several threads, with each index once. Points may hold NaN.
void ForEachDistinct(std::span<const Point> points,
                     const std::function<void(const Point&, std::span<const std::size_t>)>& visit);

}  // namespace condop::estimator
