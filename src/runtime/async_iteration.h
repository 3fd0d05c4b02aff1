// Getting an async iterator or a dispose method from a value, with a synchronous one standing in where it must.
#pragma once

#include "runtime/iteration.h"

namespace retrace {

// https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects. Scripts never see one.
struct AsyncFromSyncIterator : CellOf<CellKind::AsyncFromSyncIterator, Object> {
  static AsyncFromSyncIterator* create(Vm& vm, IteratorRecord source);

  IteratorRecord source;
};

// Both give Empty for a value without the method, which the caller knows better how to name.
Result<Value> get_async_iterator_object(Vm& vm, Value iterable);
// The method that `using` or `await using` will call; undefined for null and undefined.
Result<Value> get_dispose_method(Vm& vm, Value resource, bool is_async);
// What a failed disposal throws when there was an error already.
Object* create_suppressed_error(Vm& vm, Value error, Value suppressed);

}  // namespace retrace
