#include "base/memory.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>
#include <memory>

namespace condop {

void AdviseHugePages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

void ReserveHeap() {
  constexpr int kBytes = 8 << 20;
  // The limits that glibc would settle on by itself, after its first large block.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  void* const block = std::malloc(kBytes);
  AdviseHugePages(block, kBytes);
  std::free(block);
}

}  // namespace condop
