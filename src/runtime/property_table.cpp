#include "runtime/property_table.h"

#include <algorithm>
#include <bit>

namespace retrace {

PropertyTable* PropertyTable::empty() {
  static constexpr PropertyTable kEmpty = [] {
    PropertyTable table{};
    table.kind = kKind;
    table.gc_state = gc::kStatic;
    return table;
  }();
  return const_cast<PropertyTable*>(&kEmpty);
}

PropertyTable* PropertyTable::create(gc::Heap& heap, uint32_t room) {
  uint32_t capacity = std::bit_ceil(std::max(room, 4U));
  size_t size = capacity * (sizeof(PropertyKey) + sizeof(Attributes)) + bucket_count_for(capacity) * sizeof(uint32_t);
  auto* table = make_cell<PropertyTable>(heap, size);
  table->capacity_ = capacity;
  return table;
}

PropertyTable* PropertyTable::copy(gc::Heap& heap, uint32_t count, uint32_t room) const {
  PropertyTable* table = create(heap, room);
  for (uint32_t position = 0; position < count; ++position) {
    if (is_tombstone(position)) {
      ++table->count_;
      ++table->tombstone_count_;
    } else {
      table->append(heap, key(position), attributes(position));
    }
  }
  return table;
}

void PropertyTable::append(gc::Heap& heap, PropertyKey key, Attributes new_attributes) {
  ASSERT(!is_full());
  uint32_t position = count_++;
  keys()[position] = key;
  attributes(position) = new_attributes;
  write_barrier(heap, this, keys() + position, key.word());
  if (key.is_index()) ++index_key_count_;
  if (bucket_count() == 0) return;
  // Taking over a tombstone's bucket keeps the probes short when one key comes and goes.
  for (uint32_t probe = first_probe(key);; ++probe) {
    uint32_t& bucket = buckets()[probe & (bucket_count() - 1)];
    if (bucket == 0 || (tombstone_count_ > 0 && is_tombstone(bucket - 1))) {
      bucket = position + 1;
      return;
    }
  }
}

void PropertyTable::remove(uint32_t position) {
  if (key(position).is_index()) --index_key_count_;
  keys()[position] = {};
  attributes(position) = 0;
  ++tombstone_count_;
}

}  // namespace retrace
