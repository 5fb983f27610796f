// Files in, whole or in pieces, and atomic files out.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace condop::io {

inline constexpr std::size_t kMaxFileBytes = std::size_t{8} << 30;

class InputFile {
 public:
  // "-" is standard input.
  explicit InputFile(const std::filesystem::path& path);

  // Adds up to `count` bytes. False once the end has been met.
  bool AppendTo(std::string& bytes, std::size_t count);
  // All that is left. Refuses more than `max_bytes`.
  [[nodiscard]] std::string ReadRest(std::size_t max_bytes = kMaxFileBytes);

  // Only a regular file has a size, and can go back to an offset from where it was opened.
  [[nodiscard]] std::optional<std::size_t> size() const { return size_; }
  void Seek(std::size_t offset);

 private:
  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::optional<std::size_t> size_;
  long start_ = 0;
};

// The file's bytes; "-" is standard input. Refuses files over `max_bytes`.
[[nodiscard]] std::string ReadFile(const std::filesystem::path& path,
                                   std::size_t max_bytes = kMaxFileBytes);

// What messages call the file.
[[nodiscard]] std::string DisplayName(const std::filesystem::path& path);

// In lower case, with its dot.
[[nodiscard]] std::string Extension(const std::filesystem::path& path);

// Refuses an option's output file if it is that input.
void CheckDistinct(std::string_view option, const std::filesystem::path& output,
                   const std::filesystem::path& input);

// Collects bytes in a file without a name, which replaces `path` on Commit(), so that a killed
// process leaves nothing. A file system without such files, as NFS is, gets a hidden one.
// Until then an existing file is untouched. Its permissions, and any link to it, are kept.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void Write(std::string_view bytes);
  void Commit();

 private:
  void Check(bool succeeded) const;
  [[nodiscard]] std::filesystem::path HiddenName() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace condop::io
