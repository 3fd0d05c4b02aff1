// Address space straight from the system. A page costs nothing until it is first touched.
#pragma once

#include <cstddef>
#include <cstdint>

namespace retrace {

inline constexpr size_t kPageSize = 4096;
inline constexpr size_t kHugePageSize = size_t{2} << 20;

constexpr size_t round_up(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

// Zeroed, readable and writable; null if the system refuses.
uint8_t* reserve_pages(size_t size);
void release_pages(void* start, size_t size);

// Gives the memory back but keeps the addresses, which read as zero afterwards.
void discard_pages(void* start, size_t size);

// Hints: back the range by huge pages; fault it in with one call rather than page by page.
void prefer_huge_pages(void* start, size_t size);
void populate_pages(void* start, size_t size);

}  // namespace retrace
