// The commands train, evaluate and apply, on a user's own .npy files.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "experiments/harness/learning.h"
#include "experiments/harness/results.h"
#include "io/arrays/npy.h"

namespace condop::experiments {

// Each file's path by its option, such as --inputs. That of an option left out is empty.
using Files = std::map<std::string, std::string>;

struct FileOption {
  std::string name;
  std::string help;
  bool required = false;
};

struct UserProgram {
  std::string name;
  std::string description;
  std::vector<FileOption> files;  // apply takes all but --outputs.
  std::string flag;               // One more option of train, with its help; or empty.
  std::string flag_help;
  std::function<Learned(const Files&, bool flag, RunSettings, const std::filesystem::path& folder,
                        const neural::Compute&)>
      train;
  std::function<Table(const Files&, const Learned&)> evaluate;
  std::function<io::NpyArray(const Files&, const Learned&)> apply;
};

[[nodiscard]] int RunUserProgram(const UserProgram& program, int argc, char** argv);

}  // namespace condop::experiments
