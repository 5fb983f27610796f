// Hints to the operating system about large buffers.
#pragma once

#include <cstddef>

namespace condop {

// Asks for huge pages. Faulting a large buffer in by small ones takes longer than filling it.
void AdviseHugePages(void* start, std::size_t bytes);

// For a program's start: backs the first few megabytes of its heap by huge pages, and keeps them.
void ReserveHeap();

}  // namespace condop
