// A test for structure that a fit missed. Under a right model the rows' probability integral
// transforms u are independent of the givens, so neighbouring rows are no more alike than others.
// In blocks of 2 to 512 neighbours, it tests the correlation of the normal scores of u and of their
// sizes (Moran's I), and the number of pairs whose u nearly agree (Knox's test).
#pragma once

#include <vector>

#include "estimator/operator/direct_fit.h"

namespace condop::estimator {

// The greatest of those statistics. Each is about standard normal if nothing was missed.
[[nodiscard]] double Misfit(const DirectFit& fit, const std::vector<bool>& category);

}  // namespace condop::estimator
