// https://tc39.es/ecma262/#sec-json-object: the parser and the writer behind it.
#pragma once

#include "runtime/object.h"

namespace retrace {

struct RawJson : CellOf<CellKind::RawJson, Object> {
  String* text;
};

// What a value was when it was parsed, and where in the source.
struct JsonParseRecord : Record {
  Value value;
  Object* children;  // For an object or an array: one with the same keys, whose values are records.
  size_t start, length;
};

Result<Value> parse_json(Vm& vm, String* source);
Result<JsonParseRecord*> parse_json_with_records(Vm& vm, String* source);
Result<Value> stringify_json(Vm& vm, Value value, Value replacer, Value space);  // A string, or undefined.

}  // namespace retrace
