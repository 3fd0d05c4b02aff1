// Finds the shared shapes of one Vm: all but a prototype's first root and a shape's first transition. The table is
// weak. Its shapes are tenured, so only a full collection can free one, and only then must it be swept.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/shape.h"

namespace retrace {

class TransitionTable {
 public:
  // A root is (prototype, class, inline capacity); a transition (parent, key, attributes) or (parent, zero, flags). The
  // shape keeps the cells among these alive.
  struct Key {
    const Cell* origin;
    uint64_t what;
    uint64_t detail;

    bool operator==(const Key&) const = default;
  };

  Shape* find(const Key& key) const { return entries_.empty() ? nullptr : entries_[position_for(key)].shape; }
  void add(gc::Heap& heap, const Key& key, Shape* shape);
  void sweep(const gc::Marker& marker);

 private:
  struct Entry {
    Key key;
    Shape* shape;
  };

  // Where the key is, or would go.
  size_t position_for(const Key& key) const {
    uint64_t mixed = reinterpret_cast<uintptr_t>(key.origin) * 31 + key.what + key.detail;
    size_t mask = entries_.size() - 1;
    size_t position = (mixed * 0x9e37'79b9'7f4a'7c15 >> 32) & mask;
    while (entries_[position].shape != nullptr && entries_[position].key != key) position = (position + 1) & mask;
    return position;
  }
  void rebuild();

  std::vector<Entry> entries_;  // Open addressing, at most half full.
  size_t count_ = 0;
};

}  // namespace retrace
