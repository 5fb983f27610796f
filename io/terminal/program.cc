#include "io/terminal/program.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iostream>

#include "base/error.h"

namespace condop::io {

int RunProgram(CLI::App& app, int argc, char** argv, const std::function<int()>& work) {
  const auto fail = [&](std::string_view message, int status) {
    std::cerr << app.get_name() << ": " << message << '\n';
    return status;
  };
  try {
    if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY")) {
      std::filesystem::current_path(folder);
    }
    app.parse(argc, argv);
    const int status = work();
    const bool written = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    Require(written, "cannot write to standard output: {}", std::strerror(errno));
    return status;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::Error& error) {
    return fail(fmt::format("{}\nRun with --help for the options.", error.what()), 2);
  } catch (const std::invalid_argument& error) {
    return fail(error.what(), 2);
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(fmt::format("{}: {}", error.path1().string(), error.code().message()), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace condop::io
