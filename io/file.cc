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

InputFile::InputFile(const fs::path& path)
    : name_(DisplayName(path)),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
            [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
  Require(file_ != nullptr, "cannot read {}: {}", name_, std::strerror(errno));
  struct stat status{};
  if (fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    size_ = status.st_size;
    start_ = std::ftell(file_.get());
  }
}

bool InputFile::AppendTo(std::string& bytes, std::size_t count) {
  // One byte more than the file has, so that a short read shows the end.
  if (size_) bytes.reserve(bytes.size() + std::min(count, *size_ + 1));
  while (count > 0) {
    const std::size_t filled = bytes.size();
    const std::size_t wanted =
        std::min(count, std::max<std::size_t>(bytes.capacity() - filled, 4096));
    bytes.resize(filled + wanted);
    const std::size_t got = std::fread(bytes.data() + filled, 1, wanted, file_.get());
    Require(std::ferror(file_.get()) == 0, "cannot read {}: {}", name_, std::strerror(errno));
    bytes.resize(filled + got);
    if (got < wanted) return false;
    count -= got;
  }
  return true;
}

std::string InputFile::ReadRest(std::size_t max_bytes) {
  std::string bytes;
  Require(size_.value_or(0) <= max_bytes && !AppendTo(bytes, max_bytes + 1),
          "{} is over the limit of {} MiB", name_, max_bytes >> 20);
  return bytes;
}

void InputFile::Seek(std::size_t offset) {
  if (std::fseek(file_.get(), start_ + static_cast<long>(offset), SEEK_SET) != 0) {
    Refuse("cannot read {} again: {}", name_, std::strerror(errno));
  }
}

std::string ReadFile(const fs::path& path, std::size_t max_bytes) {
  return InputFile(path).ReadRest(max_bytes);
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
  const mode_t mode = fs::exists(status) ? static_cast<mode_t>(status.permissions()) : 0666;
  descriptor_ = open((path_.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  if (descriptor_ < 0) {
    const fs::path hidden = HiddenName();
    descriptor_ = open(hidden.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    Check(descriptor_ >= 0);
    temporary_ = hidden;
  }
  if (fs::exists(status)) fchmod(descriptor_, mode);  // Undoes the umask.
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::Check(bool succeeded) const {
  if (!succeeded) Refuse("cannot write {}: {}", path_.string(), std::strerror(errno));
}

fs::path AtomicFile::HiddenName() const {
  return path_.parent_path() / fmt::format(".condop-{:08x}.tmp", std::random_device()());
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
  if (temporary_.empty()) {
    // A link cannot replace a file, so it gets a name of its own for an instant.
    const fs::path hidden = HiddenName();
    Check(linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", descriptor_).c_str(), AT_FDCWD,
                 hidden.c_str(), AT_SYMLINK_FOLLOW) == 0);
    temporary_ = hidden;
  }
  Check(std::rename(temporary_.c_str(), path_.c_str()) == 0);
  temporary_.clear();
}

void WriteFile(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace condop::io
