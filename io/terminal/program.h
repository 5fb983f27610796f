// What every program's main does around its own work.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

namespace condop::io {

// Parses the arguments, then returns work()'s exit status. Bad usage or input gives a message
// and status 2; any other failure gives 1. Under `bazel run`, paths are the caller's.
[[nodiscard]] int RunProgram(CLI::App& app, int argc, char** argv,
                             const std::function<int()>& work);

}  // namespace condop::io
