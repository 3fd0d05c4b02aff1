// What the Boolean, Number, String and Symbol built-ins do alike with the objects that wrap their primitives.
#pragma once

#include "builtins/spec.h"

namespace retrace {

// ThisNumberValue and its kin.
template <CellKind kWrapper, bool (Value::*kIsPrimitive)() const>
Result<Value> this_primitive(Vm& vm, const Call& call) {
  Value receiver = call.receiver();
  if ((receiver.*kIsPrimitive)()) [[likely]]
    return receiver;
  if (receiver.is_kind(kWrapper)) return receiver.as<PrimitiveObject>()->primitive;
  return incompatible_receiver(vm, call);
}

// The primitive itself from a call, and a wrapper from `new`.
inline Result<Value> wrap_if_constructing(Vm& vm, const Call& call, Value primitive, Intrinsic fallback) {
  if (!call.is_construct()) return primitive;
  if (call.new_target == Value(call.callee())) return PrimitiveObject::create(vm, primitive);
  return PrimitiveObject::create(vm, primitive, TRY(prototype_from_constructor(vm, call.new_target, fallback)));
}

}  // namespace retrace
