#include "estimator/fit_options.h"

#include "table/names.h"

namespace condop::estimator {

std::vector<std::string> FitOptions::Columns() const {
  std::vector<std::string> names = {target};
  names.insert(names.end(), given.begin(), given.end());
  if (!weights.empty()) names.push_back(weights);
  // These two may be named for another purpose as well.
  for (const std::string& name : {exposure, groups}) {
    if (!name.empty() && !table::FindColumn(names, name)) names.push_back(name);
  }
  return names;
}

}  // namespace condop::estimator
