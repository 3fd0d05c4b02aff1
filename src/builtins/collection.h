// What Map, Set, WeakMap and WeakSet have in common.
#pragma once

#include "builtins/spec.h"
#include "runtime/iteration.h"
#include "runtime/ordered_table.h"

namespace retrace {

// Calls the collection's `set` with each entry of the iterable or, if not `has_values`, its `add` with each value.
Result<void> fill_collection(Vm& vm, Object* collection, Value iterable, bool has_values);

template <typename Collection, Intrinsic kPrototype, bool kHasValues>
Result<Value> collection_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  Collection* collection = TRY(create_from_constructor<Collection>(vm, call, kPrototype));
  if (!call[0].is_nullish()) TRY(fill_collection(vm, collection, call[0], kHasValues));
  return collection;
}

extern const PropertySpec kSetOperations[7];  // union, isSubsetOf and the like.

}  // namespace retrace
