// https://tc39.es/ecma262/#sec-type-conversion. The common case of each is in line.
#pragma once

#include <cstdint>

#include "runtime/object.h"

namespace retrace {

inline constexpr uint64_t kMaxSafeInteger = (uint64_t{1} << 53) - 1;

enum class Hint : uint8_t { Default, Number, String };

Result<Value> to_primitive(Vm& vm, Value value, Hint hint = Hint::Default);
Result<Value> ordinary_to_primitive(Vm& vm, Object* object, Hint hint);
Result<Value> to_numeric(Vm& vm, Value value);
Result<double> to_integer_or_infinity(Vm& vm, Value value);
Result<uint64_t> to_length(Vm& vm, Value value);
Result<uint64_t> to_index(Vm& vm, Value value);
// An argument like slice's: counted from the end if negative, clamped to [0, length], and `fallback` if undefined.
Result<uint64_t> to_relative_index(Vm& vm, Value value, uint64_t length, uint64_t fallback);
Result<Object*> to_object(Vm& vm, Value value);
Result<PropertyKey> to_property_key(Vm& vm, Value value);

bool cell_to_boolean(const Cell* cell);
Result<double> to_number_slowly(Vm& vm, Value value);
Result<String*> to_string_slowly(Vm& vm, Value value);
int32_t wrap_large_double(double number);

inline bool to_boolean(Value value) {
  if (value.is_int32()) return value.as_int32() != 0;
  if (value.is_number()) return value.as_double() < 0 || value.as_double() > 0;
  if (!value.is_cell()) return value.as_boolean();
  return value.is_object() || cell_to_boolean(value.as_cell());
}

inline Result<double> to_number(Vm& vm, Value value) {
  if (value.is_number()) [[likely]]
    return value.as_number();
  return to_number_slowly(vm, value);
}

inline Result<String*> to_string(Vm& vm, Value value) {
  if (value.is_string()) [[likely]]
    return value.as_string();
  return to_string_slowly(vm, value);
}

inline int32_t double_to_int32(double number) {
  if (number > -0x1p63 && number < 0x1p63) [[likely]]
    return static_cast<int32_t>(static_cast<int64_t>(number));
  return wrap_large_double(number);
}

inline Result<int32_t> to_int32(Vm& vm, Value value) {
  if (value.is_int32()) [[likely]]
    return value.as_int32();
  return double_to_int32(TRY(to_number(vm, value)));
}

inline Result<uint32_t> to_uint32(Vm& vm, Value value) { return static_cast<uint32_t>(TRY(to_int32(vm, value))); }

}  // namespace retrace
