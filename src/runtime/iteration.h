// https://tc39.es/ecma262/#sec-operations-on-iterator-objects
//
// A built-in iterator is stepped directly, with no result object, whenever its `next` is the built-in one.
#pragma once

#include "runtime/function.h"

namespace retrace {

enum class IterationKind : uint8_t { Keys, Values, Entries };

struct ArrayIterator : CellOf<CellKind::ArrayIterator, Object> {
  static ArrayIterator* create(Vm& vm, Object* target, IterationKind kind);
  static Result<Value> step(Vm& vm, Object* iterator);

  Field<Value> target;  // Undefined once finished.
  Value index;          // A number.
  Value iteration;      // An IterationKind, as an int32.
};

// The `next` method of a built-in iterator. Its NativeId is one of the ...Next ones.
struct NextFunction : NativeFunction {
  using Step = Result<Value> (*)(Vm&, Object* iterator);  // The next value, or Empty at the end.
  // `step` is given only iterators of that kind.
  static NextFunction* create(Vm& vm, NativeId id, CellKind iterator_kind, Step step);

  Step step;
  CellKind iterator_kind;
};

struct IteratorRecord {
  Object* iterator = nullptr;
  Value next;
};

Result<Object*> get_iterator_object(Vm& vm, Value iterable);
Result<IteratorRecord> get_iterator(Vm& vm, Value iterable);
Result<IteratorRecord> get_iterator_from_method(Vm& vm, Value iterable, Value method);
Result<Value> iterator_step(Vm& vm, Object* iterator, Value next);  // IteratorStepValue: Empty at the end.
Result<bool> iterator_skip(Vm& vm, Object* iterator, Value next);   // IteratorStep: false at the end.
Result<void> iterator_close(Vm& vm, Object* iterator);
Thrown iterator_close_and_rethrow(Vm& vm, Object* iterator);  // With an exception pending, which wins.
Object* create_iterator_result(Vm& vm, Value value, bool done);
// The value as a dense array, if iterating it would only read its elements, with undefined for a hole. Else null.
Array* as_plainly_iterable(Vm& vm, Value value);
Result<void> iterable_to_list(Vm& vm, Value iterable, RootedValues& list);

// Calls `visit`, which gives a Result<void>, with each value, and closes the iterator if it throws.
template <typename Visitor>
Result<void> iterate(Vm& vm, Value iterable, Visitor&& visit) {
  IteratorRecord record = TRY(get_iterator(vm, iterable));
  for (;;) {
    Value value = TRY(iterator_step(vm, record.iterator, record.next));
    if (value.is_empty()) return {};
    if (visit(value).threw()) return iterator_close_and_rethrow(vm, record.iterator);
  }
}

}  // namespace retrace
