// The hash table of Map and Set. Entries lie in the order they were added, and a deleted one leaves a hole until the
// table is next rebuilt. A few entries are simply scanned; more get an index, with linear probing.
//
// Keys are normalized, so that all but strings and BigInts are equal only if they are the same word. Cells never move,
// so that word is what is hashed.
#pragma once

#include <cstdint>

#include "runtime/iteration.h"

namespace retrace {

struct OrderedEntries;

// kWidth is the number of values in an entry: the key, and in a Map its value.
template <uint32_t kWidth>
class OrderedTable : public CellOf<kWidth == 2 ? CellKind::Map : CellKind::Set, Object> {
 public:
  static constexpr bool kHasValues = kWidth == 2;

  // A place among the entries, which keeps its meaning however the table changes. All zeros is the start.
  struct Cursor {
    OrderedEntries* entries = nullptr;
    size_t position = 0;
  };

  static Value normalize(Value key) {
    if (!key.is_double()) return key;
    return key.as_double() == 0 ? Value::int32(0) : Value::number(key.as_double());
  }

  size_t size() const;
  // An entry's values; null if there is none. Stale once the table changes.
  const Value* find(Vm& vm, Value key);
  Result<void> put(Vm& vm, Value key, Value value = {});
  bool remove(Vm& vm, Value key);
  void clear();
  void copy_from(Vm& vm, const OrderedTable& source);  // Into an empty table.
  const Value* next(Cursor& cursor) const;

 private:
  void rebuild(Vm& vm, uint32_t capacity_bits);

  Field<OrderedEntries*> entries_;  // Null until something is added.
};

using Map = OrderedTable<2>;
using Set = OrderedTable<1>;

template <typename Table>
struct TableIterator : CellOf<Table::kHasValues ? CellKind::MapIterator : CellKind::SetIterator, Object> {
  Table* table;  // Null once finished.
  typename Table::Cursor cursor;
  IterationKind iteration;
};

}  // namespace retrace
