// The methods that Array.prototype and %TypedArray%.prototype have in common. They differ in how the receiver is
// checked and its length found, so each prototype opens its receiver as a Sequence and passes that in.
#pragma once

#include "builtins/array_like.h"

namespace retrace {

struct Sequence {
  // What a callback is given: Empty for a hole, which is skipped. A typed array that shrinks gives undefined instead.
  Result<Value> visit(Vm& vm, uint64_t index) const {
    Value element = peek_element(object, index);
    if (!element.is_empty()) [[likely]]
      return element;
    return is_typed ? get_element_slowly(vm, object, index) : find_element_slowly(vm, object, index);
  }

  // Calls the method's first argument on an element, with its second for `this`.
  Result<Value> call_back(Vm& vm, const Call& call, Value element, uint64_t index) const {
    return call_function(vm, call[0], call[1], element, Value::integer(static_cast<int64_t>(index)), object);
  }

  Object* object;
  uint64_t length;  // As it was when the method started.
  bool is_typed;
};

using SequenceMethod = Result<Value>(Vm&, const Call&, Sequence);

SequenceMethod sequence_at;
SequenceMethod sequence_every;
SequenceMethod sequence_find;
SequenceMethod sequence_find_index;
SequenceMethod sequence_find_last;
SequenceMethod sequence_find_last_index;
SequenceMethod sequence_for_each;
SequenceMethod sequence_includes;
SequenceMethod sequence_index_of;
SequenceMethod sequence_join;
SequenceMethod sequence_last_index_of;
SequenceMethod sequence_reduce;
SequenceMethod sequence_reduce_right;
SequenceMethod sequence_some;
SequenceMethod sequence_to_locale_string;

// Defines in the target, one after another, the elements that the callback accepts.
Result<void> filter_into(Vm& vm, const Call& call, Sequence source, Object* target);

// An index like that of `at` and `with`: counted from the end if negative. May be out of range either way.
Result<double> to_index_from_either_end(Vm& vm, Value value, uint64_t length);

}  // namespace retrace
