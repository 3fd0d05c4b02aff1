#include "runtime/transition_table.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace retrace {

void TransitionTable::add(gc::Heap& heap, const Key& key, Shape* shape) {
  if (++count_ * 2 > entries_.size()) rebuild();
  entries_[position_for(key)] = {key, shape};
  heap.tenure(shape);
}

void TransitionTable::sweep(const gc::Marker& marker) {
  size_t count_before = count_;
  for (Entry& entry : entries_) {
    if (entry.shape == nullptr || marker.is_marked(entry.shape)) continue;
    entry.shape = nullptr;
    --count_;
  }
  if (count_ != count_before) rebuild();
}

void TransitionTable::rebuild() {
  constexpr size_t kMinSize = 64;
  std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(std::bit_ceil(std::max(kMinSize, count_ * 3))));
  for (const Entry& entry : old) {
    if (entry.shape != nullptr) entries_[position_for(entry.key)] = entry;
  }
}

}  // namespace retrace
