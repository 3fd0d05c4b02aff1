// https://tc39.es/ecma262/#sec-bound-function-exotic-objects
#pragma once

#include "runtime/function.h"

namespace retrace {

struct BoundFunction : CellOf<CellKind::BoundFunction, NativeFunction> {
  // With no `length` or `name` yet.
  static Result<BoundFunction*> create(Vm& vm, Object* target, Value receiver, std::span<const Value> arguments);

  Object* target;
  Value receiver;
  ValueArray* arguments;  // Null if there are none.
};

}  // namespace retrace
