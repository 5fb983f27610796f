// An axis's range, and round numbers to label it with.
#pragma once

#include <string>
#include <vector>

namespace condop::plot {

struct Scale {
  std::string label;
  double lower = 0;
  double upper = 1;
  bool logarithmic = false;
  std::vector<std::string> names;  // If any, they label the values 0, 1, ....
  bool time = false;               // Whether values are the seconds of table/time.h.
  bool whole = false;              // Whether only whole numbers may be ticks.

  // 0 at `lower` and 1 at `upper`.
  [[nodiscard]] double Share(double value) const;
  // The value with that share.
  [[nodiscard]] double At(double share) const;
  // In decades, if it is logarithmic.
  [[nodiscard]] double Length() const;
};

struct Ticks {
  std::vector<double> values;
  std::vector<std::string> labels;
  // The scale's label, with any offset that was taken off the ticks' labels.
  std::string title;
};

// At most `most` ticks: 1, 2 or 5 times a power of ten apart, or whole powers of ten. A short
// logarithmic scale has up to eight, at 1, 2 and 5 in each decade. Times get round
// dates or clock times.
[[nodiscard]] Ticks MakeTicks(const Scale& scale, int most);

}  // namespace condop::plot
