// https://tc39.es/ecma262/#sec-iterator-helper-objects
//
// A helper is specified as a generator. Here its body is a Producer, which is asked for one value at a time.
#pragma once

#include "builtins/spec.h"
#include "runtime/iteration.h"

namespace retrace {

// Derive T from this, with these members. Neither is called again once either has thrown or ended.
//   Result<Value> advance(Vm&);   the next value, or Empty at the end
//   Result<void> close(Vm&);      for `return`
struct Producer : Record {
  template <std::derived_from<Producer> T>
  static T* create(Vm& vm) {
    T* producer = make_cell<T>(vm);
    producer->advance_entry = [](Vm& vm, Producer* self) { return static_cast<T*>(self)->advance(vm); };
    producer->close_entry = [](Vm& vm, Producer* self) { return static_cast<T*>(self)->close(vm); };
    return producer;
  }

  Result<Value> (*advance_entry)(Vm&, Producer*);
  Result<void> (*close_entry)(Vm&, Producer*);
};

Object* create_iterator_helper(Vm& vm, Producer* producer);

Result<IteratorRecord> get_iterator_direct(Vm& vm, Object* iterator);
// GetIteratorFlattenable, for an object or a string.
Result<IteratorRecord> get_iterator_flattenable(Vm& vm, Value value);
Result<IteratorRecord> get_iterator_of_object(Vm& vm, Value value);  // The same, refusing every primitive.

// The receiver's iterator record. `check` validates the arguments first, and the receiver is closed if it throws.
template <typename Check>
Result<IteratorRecord> receiver_iterator(Vm& vm, const Call& call, Check check) {
  Object* iterator = TRY(receiver_as<Object>(vm, call));
  if (check().threw()) return iterator_close_and_rethrow(vm, iterator);
  return get_iterator_direct(vm, iterator);
}

// An iterator that is read together with a callback, the first argument of the method.
struct CallbackSource {
  static Result<CallbackSource> open(Vm& vm, const Call& call);

  Result<Value> step(Vm& vm) const { return iterator_step(vm, record.iterator, record.next); }
  // Calls back with the values and a running count, and closes the iterator if that throws.
  template <typename... Values>
  Result<Value> apply(Vm& vm, Values... values) {
    Result<Value> result = call_function(vm, callback, Value::undefined(), values..., Value::integer(count++));
    return result.threw() ? iterator_close_and_rethrow(vm, record.iterator) : result;
  }

  IteratorRecord record;
  Value callback;
  int64_t count = 0;
};

extern const PropertySpec kIteratorAdapters[7];     // map, filter and the other methods that give a helper.
extern const PropertySpec kIteratorCombinators[3];  // Iterator.concat, zip and zipKeyed.

}  // namespace retrace
