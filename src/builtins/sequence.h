// The methods that Array.prototype and %TypedArray%.prototype have in common. They differ in how the receiver is
// checked and its length found, so each prototype opens its receiver as a Sequence and passes that in.
// Those that call back are in js/sequence.js.
#pragma once

#include "builtins/array_like.h"

namespace retrace {

struct Sequence {
  Object* object;
  uint64_t length;  // As it was when the method started.
};

using SequenceMethod = Result<Value>(Vm&, const Call&, Sequence);

SequenceMethod sequence_at;
SequenceMethod sequence_includes;
SequenceMethod sequence_index_of;
SequenceMethod sequence_join;
SequenceMethod sequence_last_index_of;
SequenceMethod sequence_to_locale_string;

// An index like that of `at` and `with`: counted from the end if negative. May be out of range either way.
Result<double> to_index_from_either_end(Vm& vm, Value value, uint64_t length);

}  // namespace retrace
