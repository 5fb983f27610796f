// Operators made from another one, N, which may be of any family.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "neural/compute.h"
#include "neural/model.h"

namespace condop::neural {

// Makes N from its settings, with these channels.
using MakeInner = std::function<Model(io::Json architecture, int in_channels, int out_channels)>;

// The AugNO of Definitions 3.5 and 3.6: (f, z) -> N(f (+) V(z)), with V(z)(x) = h(x) psi(z).
// psi is vector-valued, as the proof of Theorem 3.8 needs. No layer of the paper changes the
// domain, so the map from D x E down to D is a mean over the last axes. It cannot increase the sup
// error against a target that is constant along them.
struct AugmentedOptions {
  int in_channels = 1;
  int out_channels = 1;
  int vector_size = 1;
  // V's channels, with MLPs for h and psi. 0 takes h = 1 and psi(z) = z.
  int features = 0;
  int hidden = 32;
  int averaged_axes = 0;
  io::Json inner;

  CONDOP_SETTINGS(AugmentedOptions, in_channels, out_channels, vector_size, features, hidden,
                  averaged_axes, inner)
};

[[nodiscard]] Model MakeAugmented(AugmentedOptions options, int axes, const MakeInner& make,
                                  std::uint64_t seed, const Compute& compute);

// The FullNO of Definition 3.10: Z o N o T_M o R. The whole space is the input's grid, of any size.
// A box gives a lower and an upper end for each axis, where the first node is 0 and the last is 1.
struct FullSpaceOptions {
  int in_channels = 1;
  int out_channels = 1;
  double clip = 1;                                         // M.
  std::vector<std::vector<double>> input_box = {{0, 1}};   // One pair stands for all axes.
  std::vector<std::vector<double>> output_box = {{0, 1}};  // It counts only within the input's.
  io::Json inner;

  CONDOP_SETTINGS(FullSpaceOptions, in_channels, out_channels, clip, input_box, output_box, inner)
};

[[nodiscard]] Model MakeFullSpace(FullSpaceOptions options, int axes, const MakeInner& make);

// Maps log f to log g, for functions that span hundreds of orders of magnitude. With z_0 = log f,
//
//   z_s = z_{s-1} + gain_s N_s(exp(z_{s-1}), exp(z_{s-1} / 4), ..., asinh(z_{s-1} - z_0)).
//
// Between the N_s everything is pointwise: nothing is summed, normalised or divided.
struct CascadeOptions {
  int in_channels = 1;
  int out_channels = 1;
  std::vector<double> gains = {16, 4, 1};  // One for each stage.
  int powers = 5;                          // Of f that a stage sees.
  io::Json inner;

  CONDOP_SETTINGS(CascadeOptions, in_channels, out_channels, gains, powers, inner)
};

[[nodiscard]] Model MakeCascade(CascadeOptions options, int axes, const MakeInner& make);

}  // namespace condop::neural
