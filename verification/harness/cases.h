// The inputs on which inequalities are tried: random ones, and small random changes to them.
#pragma once

#include <array>
#include <string>

#include "base/random.h"
#include "densities/field.h"
#include "densities/marginals.h"
#include "io/json.h"

namespace condop::verification {

// A box, by the shares of each axis's nodes at which it starts and ends.
struct Shares {
  double lower = 0;
  double upper = 1;

  [[nodiscard]] densities::Box On(const densities::Grid& grid) const;
};

// Two densities of mass 1, and whatever else a statement takes.
struct Case {
  std::string origin;
  densities::Field p;
  densities::Field q;
  double alpha = 1;
  double level = 1;  // A clip or a floor, as a share of the largest value that it acts on.
  Shares box;        // B.

  // Such as "spikes, 5 x 3x3, delta 0.02, alpha 0.5".
  [[nodiscard]] std::string Describe() const;
  // Enough to rebuild it.
  [[nodiscard]] io::Json ToJson() const;
};

// Mixtures, Hoelder-rough fields or spikes, by turns with (m, r) = (1, 1), (2, 1) and (1, 2), on
// even or uneven quadrature. Axes have at most `most_nodes` nodes, and fewer when there are three.
[[nodiscard]] Case RandomCase(int index, int most_nodes, Random& random);

// Changes one thing: values, a weight, the spacing, alpha or the level. The step's size is random.
[[nodiscard]] Case Mutate(Case c, Random& random);

}  // namespace condop::verification
