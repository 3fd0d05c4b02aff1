// The keys of a shape, in order, with their attributes. An entry's position is its slot.
//
// A table only ever grows at its end, so the shapes along a chain of transitions share one, each seeing a prefix. A
// dictionary has its table to itself, and removing a key leaves a tombstone. The cell holds the keys, then a hash index
// if they are too many to scan, then the attributes.
#pragma once

#include <cstdint>

#include "runtime/property.h"

namespace retrace {

class PropertyTable : public CellOf<CellKind::PropertyTable> {
 public:
  static constexpr uint32_t kNotFound = UINT32_MAX;

  static PropertyTable* empty();
  static PropertyTable* create(gc::Heap& heap, uint32_t room);
  // The first `count` entries, tombstones included, with room for `room` in all.
  PropertyTable* copy(gc::Heap& heap, uint32_t count, uint32_t room) const;

  // Looks among the first `visible` entries.
  uint32_t find(PropertyKey key, uint32_t visible) const {
    if (visible <= kMaxScanned) {
      for (uint32_t position = 0; position < visible; ++position) {
        if (keys()[position] == key) return position;
      }
      return kNotFound;
    }
    for (uint32_t probe = first_probe(key);; ++probe) {
      uint32_t position = buckets()[probe & (bucket_count() - 1)] - 1;
      if (position >= visible) return kNotFound;  // Whatever is visible was put in before this one.
      if (keys()[position] == key) return position;
    }
  }

  PropertyKey key(uint32_t position) const { return keys()[position]; }
  bool is_tombstone(uint32_t position) const { return keys()[position].word().is_empty(); }
  Attributes& attributes(uint32_t position) const {
    return reinterpret_cast<Attributes*>(buckets() + bucket_count())[position];
  }
  uint32_t count() const { return count_; }
  uint32_t tombstone_count() const { return tombstone_count_; }
  uint32_t index_key_count() const { return index_key_count_; }
  bool is_full() const { return count_ == capacity_; }

  void append(gc::Heap& heap, PropertyKey key, Attributes new_attributes);
  void remove(uint32_t position);

  void trace(gc::Marker& marker) const { marker.mark_words(keys(), keys() + count_); }

 private:
  static constexpr uint32_t kMaxScanned = 8;

  // Keys tend to be used in the order in which they were made. So in a table too large for the cache, names that are
  // neighbours in the heap share a line of buckets.
  uint32_t first_probe(PropertyKey key) const {
    constexpr uint32_t kMaxCachedCapacity = 8192;
    if (capacity_ <= kMaxCachedCapacity || key.is_index()) [[likely]]
      return key.hash();
    uint64_t granule = key.word().bits() / gc::kGranule;
    return static_cast<uint32_t>((granule / 32 * 0x9e37'79b9'7f4a'7c15 >> 32) + granule % 32);
  }
  static uint32_t bucket_count_for(uint32_t capacity) { return capacity > kMaxScanned ? capacity * 2 : 0; }
  uint32_t bucket_count() const { return bucket_count_for(capacity_); }
  PropertyKey* keys() const { return reinterpret_cast<PropertyKey*>(const_cast<PropertyTable*>(this + 1)); }
  uint32_t* buckets() const { return reinterpret_cast<uint32_t*>(keys() + capacity_); }  // A position plus one.

  uint32_t count_ = 0;
  uint32_t capacity_ = 0;  // A power of two, or zero.
  uint32_t tombstone_count_ = 0;
  uint32_t index_key_count_ = 0;
};

}  // namespace retrace
