// Address space straight from the system. A page costs nothing until it is first touched.
#pragma once

#include <cstddef>
#include <cstdint>

namespace retrace {

inline constexpr size_t kPageSize = 4096;
inline constexpr size_t kHugePageSize = size_t{2} << 20;
// How much of a growing range to touch in small pages. Faulting that in takes a few times as long as one huge page.
inline constexpr size_t kSmallPageBudget = size_t{256} << 10;

constexpr size_t round_up(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

// Zeroed, readable and writable; null if the system refuses.
uint8_t* reserve_pages(size_t size);
void release_pages(void* start, size_t size);

// Gives the memory back but keeps the addresses, which read as zero afterwards.
void discard_pages(void* start, size_t size);

// A hint: back the range by huge pages.
void prefer_huge_pages(void* start, size_t size);

}  // namespace retrace
