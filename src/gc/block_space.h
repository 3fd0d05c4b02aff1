// Hands out runs of blocks from the heap's range, lowest address first, so that a short program keeps reusing the few
// pages it has already paid for. Page faults dominate short runs, so all but the start is in huge pages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "gc/block.h"

namespace retrace::gc {

class BlockSpace {
 public:
  explicit BlockSpace(size_t capacity);
  BlockSpace(const BlockSpace&) = delete;
  BlockSpace& operator=(const BlockSpace&) = delete;
  ~BlockSpace();

  std::optional<uint32_t> acquire(size_t count);
  void release(uint32_t first, size_t count);
  // Gives the memory of free blocks back to the system, except for the lowest `keep` bytes of them.
  void trim(size_t keep);

  uint8_t* base() const { return base_; }
  uint32_t block_count() const { return high_water_; }
  bool contains(uintptr_t address) const { return address - reinterpret_cast<uintptr_t>(base_) < used_bytes_; }
  uint32_t index_of(const void* address) const {
    return static_cast<uint32_t>(static_cast<size_t>(static_cast<const uint8_t*>(address) - base_) / kBlockSize);
  }
  uint8_t* start_of(uint32_t index) const { return base_ + index * kBlockSize; }
  Block& operator[](uint32_t index) const { return blocks_[index]; }

 private:
  std::optional<uint32_t> find_free(size_t count);
  std::optional<uint32_t> grow(size_t count);
  bool is_free(uint32_t index) const { return ((free_[index / 64] >> (index % 64)) & 1) != 0; }

  uint8_t* base_ = nullptr;
  size_t used_bytes_ = 0;
  Block* blocks_ = nullptr;
  uint8_t* mapping_ = nullptr;
  size_t mapping_size_ = 0;
  size_t capacity_ = 0;  // In blocks.
  uint32_t high_water_ = 0;
  std::vector<uint64_t> free_;
  size_t first_free_word_ = 0;
};

}  // namespace retrace::gc
