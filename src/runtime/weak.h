// References that do not keep their target alive. They are hidden from the collector's ordinary tracing, and one
// service per Vm goes over them in each collection: all of them in a full one, else only those made since the last.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/ordered_table.h"

namespace retrace {

bool can_be_held_weakly(Value value);

// A value lives while both the table and its key do.
class WeakTable : public Object {
 public:
  struct Entry {
    const Cell* key;  // Null in a free slot.
    Value value;
  };

  Value find(const Cell* key) const;  // Empty if absent.
  void put(Vm& vm, const Cell* key, Value value);
  bool remove(const Cell* key);
  void remove_dead(const gc::Marker& marker);
  std::span<Entry> slots() const;

 private:
  Entry* slot_for(const Cell* key) const;
  void resize(Vm& vm, size_t capacity);

  Field<Bytes*> storage_;  // Linear probing, at most half full. Null until something is added.
  size_t capacity_;
  size_t count_;
};

using WeakMap = CellOf<CellKind::WeakMap, WeakTable>;
using WeakSet = CellOf<CellKind::WeakSet, WeakTable>;

struct WeakCell;

struct WeakRef : CellOf<CellKind::WeakRef, Object> {
  void set_target(Vm& vm, Cell* target);  // Once.
  Value dereference(Vm& vm);              // Undefined once the target is gone.

  Field<WeakCell*> cell;
};

// As a table, it maps each token to the Set of the cells that were registered with it.
struct FinalizationRegistry : CellOf<CellKind::FinalizationRegistry, WeakTable> {
  Result<void> add(Vm& vm, Cell* target, Value held, const Cell* token);  // The token may be null.
  bool unregister(Vm& vm, const Cell* token);

  Field<Value> callback;
  Field<Set*> cells;
};

void clear_kept_objects(Vm& vm);
Result<bool> run_finalization_callback(Vm& vm);  // False if none was due.

}  // namespace retrace
