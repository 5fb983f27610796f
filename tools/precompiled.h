// Headers that most files include. They are parsed once, for the compiler and for clang-tidy, which
// saves each file seconds. Files still include what they use.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <span>
#include <vector>
