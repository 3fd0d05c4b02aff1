#include "cli/allocator.h"

#include <malloc.h>

#include <cstdlib>

#include "base/pages.h"

namespace retrace::cli {

void tune_allocator() {
  constexpr int kLargestFromHeap = 32 << 20;  // The most that glibc accepts.
  constexpr size_t kReserve = kLargestFromHeap - kHugePageSize;
  mallopt(M_MMAP_THRESHOLD, kLargestFromHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestFromHeap);
  // This block extends malloc's heap, and is given back untouched. Its start stays allocated, as padding, so that what
  // is allocated next lies the right distance before a huge page.
  static void* volatile padding = std::malloc(kReserve);
  if (padding == nullptr) return;
  auto start = reinterpret_cast<uintptr_t>(padding);
  uintptr_t first_huge_page = round_up(start + kSmallPageBudget + 1, kHugePageSize);
  padding = std::realloc(padding, first_huge_page - kSmallPageBudget - start);
  prefer_huge_pages(reinterpret_cast<void*>(first_huge_page), (start + kReserve - first_huge_page) & -kHugePageSize);
}

}  // namespace retrace::cli
