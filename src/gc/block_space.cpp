#include "gc/block_space.h"

#include <algorithm>
#include <bit>

#include "base/assert.h"
#include "base/pages.h"
#include "gc/poison.h"

namespace retrace::gc {

namespace {

constexpr size_t kSmallestCapacity = size_t{16} << 20;
// Past this much, the heap grows by huge pages. The first blocks belong to different size classes and stay mostly
// untouched.
constexpr size_t kSmallPagePrefix = 2 * kSmallPageBudget;

}  // namespace

BlockSpace::BlockSpace(size_t capacity) {
  // Under a cap on address space, a smaller heap is better than none.
  size_t table_size = 0;
  for (; mapping_ == nullptr; capacity /= 2) {
    CHECK(capacity >= kSmallestCapacity);
    capacity_ = capacity / kBlockSize;
    table_size = round_up(capacity_ * sizeof(Block), kPageSize);
    mapping_size_ = table_size + kHugePageSize + capacity;
    mapping_ = reserve_pages(mapping_size_);
  }
  blocks_ = reinterpret_cast<Block*>(mapping_);
  size_t prefix_end = round_up(reinterpret_cast<uintptr_t>(mapping_) + table_size + kSmallPagePrefix, kHugePageSize);
  base_ = reinterpret_cast<uint8_t*>(prefix_end - kSmallPagePrefix);
}

BlockSpace::~BlockSpace() {
  unpoison(base_, used_bytes_);
  release_pages(mapping_, mapping_size_);
}

std::optional<uint32_t> BlockSpace::acquire(size_t count) {
  std::optional<uint32_t> first = find_free(count);
  if (!first) return grow(count);
  for (size_t index = *first; index < *first + count; ++index) free_[index / 64] &= ~(uint64_t{1} << (index % 64));
  return first;
}

std::optional<uint32_t> BlockSpace::find_free(size_t count) {
  while (first_free_word_ < free_.size() && free_[first_free_word_] == 0) ++first_free_word_;
  size_t run = 0;
  for (size_t index = first_free_word_ * 64; index < high_water_;) {
    uint64_t rest = free_[index / 64] >> (index % 64);
    if ((rest & 1) == 0) {
      run = 0;
      index += rest == 0 ? 64 - index % 64 : std::countr_zero(rest);
      continue;
    }
    size_t length = std::countr_one(rest);
    if (run + length >= count) return static_cast<uint32_t>(index - run);
    run += length;
    index += length;
  }
  return std::nullopt;
}

std::optional<uint32_t> BlockSpace::grow(size_t count) {
  if (count > capacity_ - high_water_) return std::nullopt;
  uint32_t first = high_water_;
  high_water_ += static_cast<uint32_t>(count);
  used_bytes_ = high_water_ * kBlockSize;
  free_.resize((high_water_ + 63) / 64);
  if (first * kBlockSize <= kSmallPagePrefix && used_bytes_ > kSmallPagePrefix)
    prefer_huge_pages(base_ + kSmallPagePrefix, capacity_ * kBlockSize - kSmallPagePrefix);
  return first;
}

void BlockSpace::release(uint32_t first, size_t count) {
  poison(start_of(first), count * kBlockSize);
  for (size_t index = first; index < first + count; ++index) {
    blocks_[index].use = Block::Use::Free;
    blocks_[index].is_dirty = true;
    free_[index / 64] |= uint64_t{1} << (index % 64);
  }
  first_free_word_ = std::min<size_t>(first_free_word_, first / 64);
}

void BlockSpace::trim(size_t keep) {
  size_t blocks_to_keep = keep / kBlockSize;
  for (uint32_t index = 0; index < high_water_; ++index) {
    if (!is_free(index)) continue;
    if (blocks_to_keep > 0) {
      --blocks_to_keep;
      continue;
    }
    uint32_t first = index;
    for (; index < high_water_ && is_free(index) && blocks_[index].is_dirty; ++index) blocks_[index].is_dirty = false;
    if (index > first) discard_pages(start_of(first), (index - first) * kBlockSize);
  }
}

}  // namespace retrace::gc
