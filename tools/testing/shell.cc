#include "tools/testing/shell.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "tools/testing/testing.h"

namespace condop::testing {

Outcome Shell(const std::string& command) {
  const std::string line = "ROOT=$PWD; cd \"$TEST_TMPDIR\" && (" + command + ") >stdout 2>stderr";
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  const auto read = [](const char* name) {
    std::ifstream file(ScratchPath(name));
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  return {WEXITSTATUS(status), read("stdout"), read("stderr")};
}

}  // namespace condop::testing
