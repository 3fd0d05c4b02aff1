// https://tc39.es/ecma262/#sec-string-iterator-objects
#pragma once

#include "runtime/function.h"

namespace retrace {

struct StringIterator : CellOf<CellKind::StringIterator, Object> {
  static StringIterator* create(Vm& vm, String* text);
  static Result<Value> step(Vm& vm, Object* iterator);

  String* text;  // Flat.
  size_t index;
};

}  // namespace retrace
