// Makes a model of any family from its settings; docs/reference/models.md lists them.
#pragma once

#include <cstdint>

#include "neural/compute.h"
#include "neural/model.h"

namespace condop::neural {

// `architecture` holds "family" and that family's options. The grid has `axes` axes, and a list
// of modes or of padding with one entry stands for all of them.
[[nodiscard]] Model MakeModel(io::Json architecture, int axes, std::uint64_t seed,
                              const Compute& compute = {});

// Counts each complex weight once.
[[nodiscard]] std::int64_t CountParameters(const Model& model);

}  // namespace condop::neural
