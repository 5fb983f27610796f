// How a limit is tried: its error is measured as a parameter falls to zero, and must fall as a
// stated power of it. A control's error must not fall to zero at any rate.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "verification/harness/report.h"

namespace condop::verification {

struct Sequence {
  std::string description;
  std::function<double(double parameter)> error;
};

struct Limit {
  std::string statement;
  std::string claim;
  std::string parameter;
  int first_decade = 1;  // The parameter runs from 10^-first_decade to 10^-last_decade.
  int last_decade = 6;
  double rate = 1;
  Sequence sequence;
  std::vector<Sequence> controls;
};

// The measured rate is the least-squares slope in logarithms. It must be within 0.1 of the stated
// one, with the error falling at every step. A control fires if its errors are finite, and the last
// exceeds the statement's and is no more than 1% under the one before.
[[nodiscard]] Result Check(const Limit& limit);

}  // namespace condop::verification
