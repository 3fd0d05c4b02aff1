// A young collection marks from the roots and the remembered set, and stops at cells that are marked already. A full
// one clears the marks first, and changes the colour.
#include <algorithm>
#include <bit>
#include <utility>

#include "base/assert.h"
#include "base/pages.h"
#include "base/stack_limit.h"
#include "gc/heap.h"
#include "gc/poison.h"

namespace retrace::gc {

namespace {

constexpr size_t kFirstNurserySize = size_t{1} << 20;
constexpr size_t kCachedNurserySize = size_t{4} << 20;  // It grows past this only with the heap.
constexpr size_t kMaxNurserySize = size_t{32} << 20;
constexpr size_t kFirstFullThreshold = size_t{4} << 20;
constexpr size_t kQuickGrowthLimit = size_t{64} << 20;
constexpr size_t kMaxReservation = size_t{63} << 30;  // What 32-bit ids can span.
constexpr size_t kStressNurserySize = 2048;
constexpr size_t kStressFullInterval = 16;

// Room to unwind in after the limit is passed, and for fragmentation.
size_t reservation_for(size_t limit) {
  return std::min(round_up(3 * std::min(limit, kMaxReservation), kHugePageSize) + (size_t{4} << 30), kMaxReservation);
}

// Scaled by 2^32 and rounded up, which divides any offset in a block exactly.
constexpr auto kCellSizeReciprocals = [] {
  std::array<uint32_t, kCellSizes.size()> reciprocals{};
  for (size_t index = 0; index < kCellSizes.size(); ++index) reciprocals[index] = UINT32_MAX / kCellSizes[index] + 1;
  return reciprocals;
}();

// The start of the cell around an address in a block that is in use.
uint8_t* cell_start(const BlockSpace& space, const void* address) {
  uint32_t index = space.index_of(address);
  const Block& block = space[index];
  if (block.use != Block::Use::Small)
    return space.start_of(block.use == Block::Use::SpanTail ? index - block.span : index);
  uint8_t* start = space.start_of(index);
  auto offset = static_cast<uint32_t>(static_cast<const uint8_t*>(address) - start);
  return start + ((uint64_t{offset} * kCellSizeReciprocals[block.size_class]) >> 32) * kCellSizes[block.size_class];
}

// About how many runs of free cells it has.
int count_gaps(const Block& block) {
  size_t stride = kCellSizes[block.size_class] / kGranule;
  int gaps = 0;
  for (uint64_t marks : block.marks) gaps += std::popcount(marks & ~(stride < 64 ? marks << stride : 0));
  return gaps;
}

void poison_free_cells(const Block& block, const uint8_t* start) {
  size_t cell_size = kCellSizes[block.size_class];
  for (size_t offset = 0; offset + cell_size <= kBlockSize; offset += cell_size) {
    if (!block.is_marked(offset)) poison(start + offset, cell_size);
  }
}

}  // namespace

void Marker::mark_new(Cell* cell) {
  Block& block = space_[space_.index_of(cell)];
  size_t granule = reinterpret_cast<uintptr_t>(cell) % kBlockSize / kGranule;
  ASSERT(block.use == Block::Use::Small || block.use == Block::Use::SpanHead);
  ASSERT(cell_start(space_, cell) == reinterpret_cast<uint8_t*>(cell));
  block.marks[granule / 64] |= uint64_t{1} << (granule % 64);
  ++block.marked_count;
  marked_bytes_ += block.use == Block::Use::Small ? kCellSizes[block.size_class] : block.span * kBlockSize;
  stack_.push_back(cell);
  if (journal != nullptr) [[unlikely]]
    journal->push_back(cell);
}

void Marker::mark_interior(const void* address) {
  if (space_.contains(reinterpret_cast<uintptr_t>(address))) mark(reinterpret_cast<Cell*>(cell_start(space_, address)));
}

Heap::Heap(HeapClient& client, const HeapOptions& options)
    : space_(reservation_for(options.limit)),
      client_(client),
      options_(options),
      nursery_size_(options.stress ? kStressNurserySize : kFirstNurserySize),
      full_threshold_(std::min(kFirstFullThreshold, options.limit)) {}

void Heap::remember(const Cell* owner, const void* slot) {
  if (slot != owner && space_.contains(reinterpret_cast<uintptr_t>(slot))) {
    uint32_t index = space_.index_of(slot);
    Block& block = space_[index];
    if (block.use != Block::Use::Small) {
      if (block.dirty_cards == 0) carded_blocks_.push_back(index);
      block.dirty_cards |= 1U << (reinterpret_cast<uintptr_t>(slot) % kBlockSize / kCardSize);
      return;
    }
  }
  auto* cell = const_cast<Cell*>(owner);
  cell->gc_state &= ~kNeedsBarrier;
  remembered_.push_back(cell);
}

void Heap::collect_if_due() {
  if (allocated_ < nursery_size_) return;
  bool is_full = marker_.marked_bytes_ + external_ >= full_threshold_ ||
                 (options_.stress && collection_count_ % kStressFullInterval == 0);
  collect(is_full ? Collection::Full : Collection::Young);
}

void Heap::collect(Collection collection) {
  client_.collection_started();
  ++collection_count_;
  marker_.collection_ = collection;
  retire_runs();
  // What is allocated is told by the old marks, so the ambiguous roots are found before those are cleared.
  roots_.clear();
  gather_stack_roots(roots_);
  if (side_stack_ != nullptr) gather_words(side_stack_->base(), side_stack_->top, roots_);
  gather_cards(collection, roots_);
  if (collection == Collection::Full) clear_marks();
  size_t old_bytes = marker_.marked_bytes_;

  for (Cell* cell : remembered_) {
    cell->gc_state |= kNeedsBarrier;
    if (collection == Collection::Young) marker_.stack_.push_back(cell);
  }
  remembered_.clear();
  for (Cell* cell : roots_) marker_.mark(cell);
  for (Cell* cell : tenured_) marker_.mark(cell);
  tenured_.clear();
  client_.mark_roots(marker_);
  do {
    drain();
    client_.mark_ephemerons(marker_);
  } while (!marker_.stack_.empty());
  marker_.journal = nullptr;
  if (options_.stress && collection == Collection::Young) verify_barriers();
  client_.sweep(collection, marker_);

  if (collection == Collection::Full) {
    for (SizeClass& size_class : classes_) size_class.available.clear();
    for (uint32_t index = space_.block_count(); index-- > 0;) reclaim(index);
  } else {
    for (uint32_t index : young_blocks_) reclaim(index);
  }
  young_blocks_.clear();
  resize(collection, marker_.marked_bytes_ - old_bytes);
}

void Heap::retire_runs() {
  for (size_t size_class = 0; size_class < classes_.size(); ++size_class) {
    uint32_t index = std::exchange(classes_[size_class].current, kNoBlock);
    FreeRun run = std::exchange(runs_[size_class], {});
    if (index != kNoBlock) space_[index].allocated_end -= static_cast<uint16_t>(run.end - run.next);
  }
}

[[gnu::noinline]] void Heap::gather_stack_roots(std::vector<Cell*>& roots) const {
  __builtin_unwind_init();  // Spills the callee-saved registers into this frame.
  auto gather_from_here = [&] [[gnu::noinline]] () {
    gather_words(reinterpret_cast<const void*>(StackLimit::stack_pointer()), stack_base_, roots);
  };
  gather_from_here();
  asm volatile("" ::: "memory");  // A tail call would pop them again.
}

[[gnu::no_sanitize_address]] void Heap::gather_words(const void* begin, const void* end,
                                                     std::vector<Cell*>& roots) const {
  for (const auto* word = static_cast<const uintptr_t*>(begin); word < end; ++word) {
    Cell* cell = allocated_cell_at(*word);
    if (cell != nullptr) roots.push_back(cell);
    // A pointer just past the end of some storage may be all that is left of it.
    Cell* before = *word % kGranule == 0 ? allocated_cell_at(*word - 1) : nullptr;
    if (before != nullptr && before != cell) roots.push_back(before);
  }
}

Cell* Heap::allocated_cell_at(uintptr_t address) const {
  if (!space_.contains(address)) return nullptr;
  const auto* pointer = reinterpret_cast<const void*>(address);
  const Block& block = space_[space_.index_of(pointer)];
  if (block.use == Block::Use::Free) return nullptr;
  uint8_t* start = cell_start(space_, pointer);
  size_t offset = reinterpret_cast<uintptr_t>(start) % kBlockSize;
  bool is_allocated = block.use != Block::Use::Small || offset < block.allocated_end || block.is_marked(offset);
  return is_allocated ? reinterpret_cast<Cell*>(start) : nullptr;
}

void Heap::gather_cards(Collection collection, std::vector<Cell*>& roots) {
  for (uint32_t index : carded_blocks_) {
    uint32_t cards = std::exchange(space_[index].dirty_cards, 0);
    for (; cards != 0 && collection == Collection::Young; cards &= cards - 1) {
      const auto* card =
          reinterpret_cast<const uintptr_t*>(space_.start_of(index) + std::countr_zero(cards) * kCardSize);
      for (const uintptr_t* word = card; word < card + kCardSize / sizeof(uintptr_t); ++word) {
        Cell* cell = allocated_cell_at(*word);
        if (cell != nullptr && cell->gc_state == 0) roots.push_back(cell);
      }
    }
  }
  carded_blocks_.clear();
}

void Heap::clear_marks() {
  marker_.colour_ ^= kStatic;
  marker_.marked_bytes_ = 0;
  for (uint32_t index = 0; index < space_.block_count(); ++index) {
    Block& block = space_[index];
    if (block.marked_count == 0) continue;
    block.marked_count = 0;
    block.marks = {};
  }
}

// Each cell waits in a short queue while its memory is fetched.
void Heap::drain() {
  constexpr size_t kQueueLength = 16;
  std::array<Cell*, kQueueLength> queue;
  std::vector<Cell*>& stack = marker_.stack_;
  for (size_t head = 0, tail = 0;; ++head) {
    for (; tail - head < kQueueLength && !stack.empty(); stack.pop_back()) {
      const auto* start = reinterpret_cast<const uint8_t*>(stack.back());
      for (size_t offset : {size_t{0}, kMaxExactSize / 2, kMaxExactSize - 1}) __builtin_prefetch(start + offset);
      queue[tail++ % kQueueLength] = stack.back();
    }
    if (head == tail) return;
    Cell* cell = queue[head % kQueueLength];
    cell->gc_state = marker_.colour_ | kNeedsBarrier;
    client_.trace(cell, marker_);
  }
}

// Tracing every old cell again must find nothing new, or some store lacked its barrier.
void Heap::verify_barriers() {
  for (uint32_t index = 0; index < space_.block_count(); ++index) {
    const Block& block = space_[index];
    for (size_t word = 0; block.marked_count > 0 && word < block.marks.size(); ++word) {
      for (uint64_t bits = block.marks[word]; bits != 0; bits &= bits - 1) {
        auto* owner = reinterpret_cast<Cell*>(space_.start_of(index) + (word * 64 + std::countr_zero(bits)) * kGranule);
        client_.trace(owner, marker_);
        if (!marker_.stack_.empty()) fatal("a store into an old cell had no write barrier", __FILE_NAME__, __LINE__);
      }
    }
  }
}

// Each gap costs a slow allocation, after every young collection. So once a program has shown that it allocates much, a
// block with many gaps waits for the next full one, within a bound on the room that lies idle.
bool Heap::sets_aside(const Block& block) {
  constexpr size_t kFirstCollections = 16;
  constexpr int kManyGaps = 16;
  if (marker_.is_full() || collection_count_ <= kFirstCollections ||
      set_aside_ >= std::max(4 * std::min(nursery_size_, kCachedNurserySize), marker_.marked_bytes_ / 4) ||
      count_gaps(block) < kManyGaps)
    return false;
  set_aside_ += kBlockSize - size_t{block.marked_count} * kCellSizes[block.size_class];
  return true;
}

void Heap::reclaim(uint32_t index) {
  Block& block = space_[index];
  if (block.use == Block::Use::Free || block.use == Block::Use::SpanTail) return;
  block.allocated_end = 0;
  block.is_dirty = true;
  if (kPoisons && block.use == Block::Use::Small) poison_free_cells(block, space_.start_of(index));
  if (block.marked_count == 0) {
    space_.release(index, block.use == Block::Use::Small ? 1 : block.span);
  } else if (block.use == Block::Use::Small &&
             block.marked_count * kCellSizes[block.size_class] <= kBlockSize * 3 / 4) {
    if (!sets_aside(block)) classes_[block.size_class].available.push_back(index);
  }
}

void Heap::resize(Collection collection, size_t survived) {
  size_t live = marker_.marked_bytes_;
  allocated_ = 0;
  if (options_.stress) {
    // Each collection checks the whole heap, so they are spaced by its size.
    nursery_size_ = std::max(kStressNurserySize, live / 8);
  } else if (collection == Collection::Young && collection_count_ > 1) {
    // A small nursery stays in the cache, but gives objects little time to die. Scanning the roots is a cost too. What
    // survives the first collection is the program's set-up, which says nothing about the rest.
    size_t scanned = roots_.size() * 4 * kGranule;
    size_t largest = std::clamp(std::max(live / 8, scanned * 8), kCachedNurserySize, kMaxNurserySize);
    if (survived + scanned > nursery_size_ / 8)
      nursery_size_ = std::min({nursery_size_ * 2, largest, options_.limit / 4});
  }
  if (collection == Collection::Young) return;
  external_ = set_aside_ = 0;
  // A small heap may grow fourfold before it is marked again, and a large one twofold.
  size_t growth = std::max({kFirstFullThreshold, std::min(live * 3, kQuickGrowthLimit), live});
  full_threshold_ = std::min(live + growth, std::max(options_.limit, live + live / 16));
  space_.trim(full_threshold_ - live + kMaxNurserySize);
  if (live > options_.limit) client_.limit_exceeded();
}

}  // namespace retrace::gc
