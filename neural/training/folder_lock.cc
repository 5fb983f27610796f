#include "neural/training/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace condop::neural {

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  // NFS locks only a file that is open for writing, so the folder itself would not do.
  descriptor_ = open((folder / ".lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  Require(descriptor_ >= 0, "cannot write in {}: {}", folder.string(), std::strerror(errno));
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  if (errno != EWOULDBLOCK) {
    // Some cluster file systems are mounted without locks, and runs must work there too.
    fmt::print(stderr, "note: cannot lock {}: {}. Start no second run there\n", folder.string(),
               std::strerror(errno));
    return;
  }
  close(descriptor_);
  Refuse("{} is in use by a run that is still going. Stop that run, or choose another folder",
         folder.string());
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace condop::neural
