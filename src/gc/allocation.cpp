// Allocation bumps through the runs of unmarked cells in one block after another. That is all the sweeping there is.
#include <algorithm>
#include <bit>
#include <cstring>

#include "base/assert.h"
#include "gc/heap.h"
#include "gc/poison.h"

namespace retrace::gc {

namespace {

// The offset of the first marked cell at or after `offset`, else `limit`.
size_t next_marked(const Block& block, size_t offset, size_t limit) {
  for (size_t granule = offset / kGranule; granule < kGranulesPerBlock; granule += 64 - granule % 64) {
    uint64_t rest = block.marks[granule / 64] >> (granule % 64);
    if (rest != 0) return (granule + std::countr_zero(rest)) * kGranule;
  }
  return limit;
}

}  // namespace

bool Heap::take_next_run(size_t size_class) {
  uint32_t index = classes_[size_class].current;
  if (index == kNoBlock) return false;
  Block& block = space_[index];
  size_t cell_size = kCellSizes[size_class];
  size_t limit = kBlockSize / cell_size * cell_size;
  size_t begin = block.allocated_end;
  while (begin < limit && block.is_marked(begin)) begin += cell_size;
  if (begin == limit) return false;

  size_t end = options_.stress ? begin + cell_size : next_marked(block, begin, limit);
  uint8_t* start = space_.start_of(index);
  block.allocated_end = static_cast<uint16_t>(end);
  allocated_ += end - begin;
  unpoison(start + begin, end - begin);
  if (block.is_dirty) std::memset(start + begin, 0, end - begin);
  runs_[size_class] = {start + begin, start + end};
  return true;
}

void* Heap::allocate_slowly(size_t size_class) {
  collect_if_due();
  SizeClass& state = classes_[size_class];
  while (!take_next_run(size_class)) {
    uint32_t index = 0;
    if (state.available.empty()) {
      index = acquire_blocks(1);
      space_[index].use = Block::Use::Small;
      space_[index].size_class = static_cast<uint8_t>(size_class);
    } else {
      index = state.available.back();
      state.available.pop_back();
    }
    state.current = index;
    young_blocks_.push_back(index);
  }
  FreeRun& run = runs_[size_class];
  run.next += kCellSizes[size_class];
  return run.next - kCellSizes[size_class];
}

void* Heap::allocate_large(size_t size) {
  collect_if_due();
  size_t count = usable_size(size) / kBlockSize;
  uint32_t head = acquire_blocks(count);
  unpoison(space_.start_of(head), count * kBlockSize);
  for (uint32_t distance = 0; distance < count; ++distance) {
    Block& block = space_[head + distance];
    block.use = Block::Use::SpanTail;
    block.span = distance;
    if (block.is_dirty) std::memset(space_.start_of(head + distance), 0, kBlockSize);
  }
  space_[head].use = Block::Use::SpanHead;
  space_[head].span = static_cast<uint32_t>(count);
  young_blocks_.push_back(head);
  allocated_ += count * kBlockSize;
  return space_.start_of(head);
}

uint32_t Heap::acquire_blocks(size_t count) {
  std::optional<uint32_t> first = space_.acquire(count);
  if (!first) {
    collect(Collection::Full);
    first = space_.acquire(count);
  }
  if (!first) fatal("out of memory", __FILE_NAME__, __LINE__);
  return *first;
}

}  // namespace retrace::gc
