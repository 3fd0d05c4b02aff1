#include "base/pages.h"

#include <sys/mman.h>

#include "base/assert.h"

namespace retrace {

uint8_t* reserve_pages(size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<uint8_t*>(start);
}

void release_pages(void* start, size_t size) { munmap(start, size); }

void discard_pages(void* start, size_t size) { CHECK(madvise(start, size, MADV_DONTNEED) == 0); }

void prefer_huge_pages(void* start, size_t size) { madvise(start, size, MADV_HUGEPAGE); }

}  // namespace retrace
