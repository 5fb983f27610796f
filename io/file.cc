#include "io/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "base/error.h"

namespace condop::io {

namespace fs = std::filesystem;

std::string DisplayName(const fs::path& path) {
  return path == "-" ? "standard input" : path.string();
}

std::string Extension(const fs::path& path) {
  return boost::to_lower_copy(path.extension().string());
}

std::string ReadFile(const fs::path& path, std::size_t max_bytes) {
  const std::string name = DisplayName(path);
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
  Require(file != nullptr, "cannot read {}: {}", name, std::strerror(errno));

  struct stat status{};
  const bool sized = fstat(fileno(file.get()), &status) == 0 && S_ISREG(status.st_mode);
  std::size_t expected = sized ? status.st_size : 0;
  std::string bytes;
  while (true) {
    Require(expected <= max_bytes, "{} is over the limit of {} MiB", name, max_bytes >> 20);
    const std::size_t filled = bytes.size();
    // One byte more than expected, so that a short read shows the end.
    bytes.resize(sized && filled == 0 ? expected + 1 : filled + (1 << 16));
    const std::size_t wanted = bytes.size() - filled;
    const std::size_t got = std::fread(bytes.data() + filled, 1, wanted, file.get());
    expected = filled + got;
    if (got < wanted && expected <= max_bytes) break;
  }
  Require(std::ferror(file.get()) == 0, "cannot read {}: {}", name, std::strerror(errno));
  bytes.resize(expected);
  return bytes;
}

void CheckDistinct(std::string_view option, const std::filesystem::path& output,
                   const std::filesystem::path& input) {
  std::error_code absent;
  Require(!std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, output, absent),
          "{} would overwrite the input {}", option, output.string());
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  if (fs::exists(status)) {
    Require(fs::is_regular_file(status), "cannot write {}: it is not a regular file",
            path.string());
    Check(access(path.c_str(), W_OK) == 0);
    path_ = fs::canonical(path);
  }
  const fs::path temporary =
      path_.parent_path() / fmt::format(".condop-{:08x}.tmp", std::random_device()());
  const mode_t mode = fs::exists(status) ? static_cast<mode_t>(status.permissions()) : 0666;
  descriptor_ = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  Check(descriptor_ >= 0);
  temporary_ = temporary;
  if (fs::exists(status)) fchmod(descriptor_, mode);  // Undoes the umask.
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::Check(bool succeeded) const {
  if (!succeeded) Refuse("cannot write {}: {}", path_.string(), std::strerror(errno));
}

void AtomicFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    Check(written >= 0);
    bytes.remove_prefix(written);
  }
}

void AtomicFile::Commit() {
  Check(fsync(descriptor_) == 0);
  Check(std::rename(temporary_.c_str(), path_.c_str()) == 0);
  temporary_.clear();
}

void WriteFile(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace condop::io
