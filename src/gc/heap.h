// A non-moving generational collector with sticky marks. It knows no JavaScript: its client names the roots and traces
// the cells.
//
// The native stack and the registers are scanned conservatively, interior pointers included, so C++ code and compiled
// code hold raw pointers, and any allocation may collect. A pointer kept anywhere else must be traced by its owner, and
// every store of a pointer into a cell is followed by a write barrier.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/side_stack.h"
#include "gc/block.h"
#include "gc/block_space.h"
#include "gc/cell.h"

namespace retrace::gc {

enum class Collection : uint8_t { Young, Full };

class Marker {
 public:
  // Words outside the heap (numbers, null, constants in the binary) are ignored. One inside it points at a cell.
  void mark_word(uint64_t word) {
    if (!is_marked(reinterpret_cast<Cell*>(word))) mark_new(reinterpret_cast<Cell*>(word));
  }
  void mark(const Cell* cell) { mark_word(reinterpret_cast<uintptr_t>(cell)); }
  void mark_words(const void* begin, const void* end) {
    for (const auto* word = static_cast<const uint64_t*>(begin); word < end; ++word) mark_word(*word);
  }
  // Marks the cell that contains the address, if it is in the heap.
  void mark_interior(const void* address);

  // Asks the block, which is far likelier to be in the cache than the cell. What is outside the heap counts as marked.
  bool is_marked(const Cell* cell) const {
    auto address = reinterpret_cast<uintptr_t>(cell);
    return !space_.contains(address) || space_[space_.index_of(cell)].is_marked(address % kBlockSize);
  }

  bool is_full() const { return collection_ == Collection::Full; }

  // If set, gets each cell as it is marked, until this collection's marking ends. For following chains of ephemerons.
  std::vector<const Cell*>* journal = nullptr;

 private:
  friend class Heap;

  explicit Marker(BlockSpace& space) : space_(space) {}
  void mark_new(Cell* cell);

  BlockSpace& space_;
  Collection collection_ = Collection::Young;
  uint8_t colour_ = kColourA;
  size_t marked_bytes_ = 0;
  std::vector<Cell*> stack_;  // Marked in their blocks, but yet to be touched: to get their colour and be traced.
};

class HeapClient {
 public:
  virtual void collection_started() = 0;
  virtual void mark_roots(Marker& marker) = 0;
  virtual void trace(Cell* cell, Marker& marker) = 0;
  // Marks what is reachable only because something else is. Called until it marks nothing new.
  virtual void mark_ephemerons(Marker& marker) = 0;
  // Marking is complete: forget, or destroy, what is not marked. Must not allocate.
  virtual void sweep(Collection collection, const Marker& marker) = 0;
  // The live cells exceed the limit even after a full collection. Allocation goes on, for the client to unwind.
  virtual void limit_exceeded() = 0;

 protected:
  ~HeapClient() = default;
};

struct HeapOptions {
  size_t limit = size_t{4} << 30;
  bool stress = false;  // Collect very often, and check the write barriers.
};

// A run of free, zeroed cells of one size. Compiled code bumps it in line.
struct FreeRun {
  uint8_t* next = nullptr;
  uint8_t* end = nullptr;
};

class Heap {
 public:
  Heap(HeapClient& client, const HeapOptions& options);

  // Zeroed. The caller writes the header before it allocates again.
  [[gnu::always_inline]] void* allocate(size_t size) {
    if (size > kMaxSmallSize) [[unlikely]]
      return allocate_large(size);
    size_t size_class = size_class_of(size);
    FreeRun& run = runs_[size_class];
    if (run.next == run.end) [[unlikely]]
      return allocate_slowly(size_class);
    uint8_t* cell = run.next;
    run.next = cell + cell_size_for(size);
    return cell;
  }

  // Whoever lets a program choose a size asks first, and raises a RangeError on a no.
  bool can_allocate(size_t size) const { return size <= options_.limit; }
  // What `allocate(size)` really gives, so that growable storage can use all of it.
  static size_t usable_size(size_t size) {
    return size <= kMaxSmallSize ? cell_size_for(size) : (size + kBlockSize - 1) / kBlockSize * kBlockSize;
  }
  size_t size_of(const Cell* cell) const {
    const Block& block = space_[space_.index_of(cell)];
    return block.use == Block::Use::Small ? kCellSizes[block.size_class] : block.span * kBlockSize;
  }

  // After storing `target` (not null) at `slot`, which is in `owner` or in storage that `owner` traces. A large cell is
  // not traced again whole: only the card around the slot is scanned.
  void write_barrier(const Cell* owner, const void* slot, const Cell* target) {
    if ((owner->gc_state & kNeedsBarrier) != 0 && target->gc_state == 0) [[unlikely]]
      remember(owner, slot);
  }
  // After any number of stores anywhere in what `owner` traces.
  void write_barrier(const Cell* owner) {
    if ((owner->gc_state & kNeedsBarrier) != 0) [[unlikely]]
      remember(owner, owner);
  }
  void remember(const Cell* owner, const void* slot);

  // Only a full collection will free this cell, so a weak table of such cells needs no sweeping after a young one.
  void tenure(Cell* cell) { tenured_.push_back(cell); }
  // Memory outside the heap that a cell has come to own, and that collecting it would free.
  void note_external(size_t bytes) { allocated_ += bytes, external_ += bytes; }

  // What the last collection kept, and all that has been allocated since.
  size_t used_bytes() const { return marker_.marked_bytes_ + allocated_; }

  void collect(Collection collection);
  // For a little allocation, at a moment when nothing young may become old.
  template <typename Action>
  auto without_collecting(Action&& action) {
    size_t usual = std::exchange(nursery_size_, SIZE_MAX);
    auto result = action();
    nursery_size_ = usual;
    return result;
  }
  void set_stack_base(const void* base) { stack_base_ = base; }
  void set_side_stack(const SideStack* stack) { side_stack_ = stack; }  // Scanned like the native one.

  // A cell's position in the heap, in 32 bits. Never zero.
  uint32_t id_of(const Cell* cell) const {
    return static_cast<uint32_t>(
        static_cast<size_t>(reinterpret_cast<const uint8_t*>(cell) - space_.base()) / kGranule + 1);
  }
  Cell* cell_with_id(uint32_t id) const { return reinterpret_cast<Cell*>(space_.base() + id * kGranule - kGranule); }

  FreeRun& free_run(size_t size_class) { return runs_[size_class]; }

 private:
  static constexpr uint32_t kNoBlock = UINT32_MAX;

  struct SizeClass {
    uint32_t current = kNoBlock;
    std::vector<uint32_t> available;  // Blocks with both old cells and room.
  };

  void* allocate_slowly(size_t size_class);
  void* allocate_large(size_t size);
  bool take_next_run(size_t size_class);
  uint32_t acquire_blocks(size_t count);
  void collect_if_due();

  void retire_runs();
  void gather_stack_roots(std::vector<Cell*>& roots) const;
  void gather_words(const void* begin, const void* end, std::vector<Cell*>& roots) const;
  Cell* allocated_cell_at(uintptr_t address) const;
  void gather_cards(Collection collection, std::vector<Cell*>& roots);
  void clear_marks();
  void drain();
  bool sets_aside(const Block& block);
  void reclaim(uint32_t index);
  void resize(Collection collection, size_t survived);
  void verify_barriers();

  std::array<FreeRun, kCellSizes.size()> runs_;
  BlockSpace space_;
  HeapClient& client_;
  HeapOptions options_;
  Marker marker_{space_};
  const void* stack_base_ = nullptr;
  const SideStack* side_stack_ = nullptr;
  std::array<SizeClass, kCellSizes.size()> classes_;
  std::vector<uint32_t> young_blocks_;  // Allocated into since the last collection.
  std::vector<uint32_t> carded_blocks_;
  std::vector<Cell*> remembered_;
  std::vector<Cell*> tenured_;
  std::vector<Cell*> roots_;
  size_t allocated_ = 0;  // Since the last collection.
  size_t external_ = 0;   // Since the last full collection.
  size_t set_aside_ = 0;  // The same.
  size_t nursery_size_;
  size_t full_threshold_;
  size_t collection_count_ = 0;
};

}  // namespace retrace::gc
