// What the pretrained operator is fed, and what its output means. Pretraining and inference both
// use this weight-free library, and a model file names the version that it was trained on.
//
// The operator's output, added to channel 0, gives coefficients c of a cubic B-spline, and
//
//   p(x | y) = u'(x) exp(sum_ij c_ij B_i(u(x)) B_j(v(y))) / Z(y),
//
// where u and v are the warps of the target and the given. A second given adds a third index.
#pragma once

#include "estimator/features/binning.h"
#include "io/arrays/safetensors.h"
#include "io/json.h"
#include "neural/kernels/model_file.h"

namespace condop::estimator {

// Stored models depend on every constant in warp.cc, binning.cc, plug_in.cc and feature_spec.cc.
// A change to one of them is a new version, beside this one.
struct FeatureSpec {
  // Version 2 reflects its kernels, and has channels that mark labels. Version 3 also marks
  // standardised residuals, and has a normal linear model as one more estimate.
  int version = 3;
  int givens = 1;  // Two need version 2 or later.
  int target_cells = 64;
  int given_cells = 32;  // Of each given.
  // The largest sample in pretraining. Counts beyond it are scaled down to it.
  int max_rows = 50000;
  // The fewest linear pieces of an answer. It is no part of the recipe, and is not stored.
  int pieces = 256;

  CONDOP_SETTINGS(FeatureSpec, version, givens, target_cells, given_cells, max_rows)
};

// Both refuse a recipe that this release cannot follow.
[[nodiscard]] kernels::InputDescription Describe(const FeatureSpec& spec);
[[nodiscard]] FeatureSpec FeatureSpecOf(const kernels::Model& model);

// [target cells, given cells..., channels]. Negating a column only reverses that axis.
[[nodiscard]] io::FloatArray OperatorInput(const BinnedSamples& binned, const FeatureSpec& spec);

}  // namespace condop::estimator
