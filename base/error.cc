#include "base/error.h"

namespace condop::internal {

void Throw(fmt::string_view message, fmt::format_args arguments) {
  throw std::invalid_argument(fmt::vformat(message, arguments));
}

}  // namespace condop::internal
