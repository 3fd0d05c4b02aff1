// The heap is one reserved range, cut into blocks. A block holds cells of one size, or is part of a span that holds one
// large cell. Its bookkeeping lives in a side table, so freeing dead cells never touches them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace retrace::gc {

inline constexpr size_t kGranule = 16;
inline constexpr size_t kBlockSize = size_t{16} << 10;
inline constexpr size_t kGranulesPerBlock = kBlockSize / kGranule;

inline constexpr std::array<uint16_t, 27> kCellSizes{16,   32,   48,   64,   80,   96,   112,  128,  160,
                                                     192,  224,  256,  320,  384,  448,  512,  640,  768,
                                                     1024, 1360, 1632, 2048, 2720, 3264, 4096, 5456, 8192};
inline constexpr size_t kMaxSmallSize = kCellSizes.back();

inline constexpr auto kSizeClassByGranules = [] {
  std::array<uint8_t, kMaxSmallSize / kGranule + 1> classes{};
  uint8_t size_class = 0;
  for (size_t granules = 0; granules < classes.size(); ++granules) {
    if (granules * kGranule > kCellSizes[size_class]) ++size_class;
    classes[granules] = size_class;
  }
  return classes;
}();

// Up to here there is a class for each number of granules, and no table need be read.
inline constexpr size_t kMaxExactSize = 128;

constexpr size_t size_class_of(size_t size) {
  return size - 1 < kMaxExactSize ? (size - 1) / kGranule : kSizeClassByGranules[(size + kGranule - 1) / kGranule];
}
constexpr size_t cell_size_for(size_t size) {
  return size - 1 < kMaxExactSize ? (size + kGranule - 1) / kGranule * kGranule : kCellSizes[size_class_of(size)];
}

struct Block {
  enum class Use : uint8_t { Free, Small, SpanHead, SpanTail };

  Use use;
  bool is_dirty;  // Its memory may hold something other than zeros.
  uint8_t size_class;
  uint16_t marked_count;
  uint16_t allocated_end;  // Every cell below this offset is allocated. Beyond it, only the marked ones are.
  uint32_t span;           // A head's length in blocks; a tail's distance from its head.
  uint32_t dirty_cards;    // In a span: one bit per card that was written since the last collection.
  std::array<uint64_t, kGranulesPerBlock / 64> marks;  // A bit for the first granule of each marked cell.

  bool is_marked(size_t offset) const { return ((marks[offset / kGranule / 64] >> (offset / kGranule % 64)) & 1) != 0; }
};

inline constexpr size_t kCardSize = kBlockSize / 32;

}  // namespace retrace::gc
