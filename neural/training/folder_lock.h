// The sole right to write into a run's folder.
#pragma once

#include <filesystem>

namespace condop::neural {

// A flock on the file .lock there. The system releases it when the process ends, however it ends,
// so a killed run can be resumed at once.
class FolderLock {
 public:
  // Makes the folder. Refuses if another process holds it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace condop::neural
