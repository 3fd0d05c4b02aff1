#include "runtime/conversions.h"

#include <algorithm>
#include <cmath>

#include "runtime/bigint.h"
#include "runtime/number.h"
#include "runtime/operations.h"
#include "runtime/property_cache.h"

namespace retrace {

namespace {

Thrown no_primitive_value(Vm& vm) { return vm.type_error("Cannot convert object to primitive value"); }

}  // namespace

// https://tc39.es/ecma262/#sec-toprimitive
Result<Value> to_primitive(Vm& vm, Value value, Hint hint) {
  if (!value.is_object()) return value;
  Value method = TRY(get_method(vm, value, WellKnown::toPrimitive));
  if (method.is_undefined()) return ordinary_to_primitive(vm, value.as_object(), hint);
  Atom name = hint == Hint::Default ? Atom::default_ : hint == Hint::Number ? Atom::number : Atom::string;
  Value result = TRY(call_function(vm, method, value, atom(name)));
  if (result.is_object()) return no_primitive_value(vm);
  return result;
}

// https://tc39.es/ecma262/#sec-ordinarytoprimitive
Result<Value> ordinary_to_primitive(Vm& vm, Object* object, Hint hint) {
  Atom names[]{Atom::valueOf, Atom::toString};
  if (hint == Hint::String) std::swap(names[0], names[1]);
  for (Atom name : names) {
    Value method = TRY(get_cached(vm, object, name));
    if (!is_callable(method)) continue;
    Value result = TRY(call_function(vm, method, object));
    if (!result.is_object()) return result;
  }
  return no_primitive_value(vm);
}

Result<Value> to_numeric(Vm& vm, Value value) {
  value = TRY(to_primitive(vm, value, Hint::Number));
  if (value.is_number() || value.is_bigint()) return value;
  return Value::number(TRY(to_number_slowly(vm, value)));
}

Result<double> to_number_slowly(Vm& vm, Value value) {
  if (value.is_number()) return value.as_number();
  if (!value.is_cell()) return value.is_undefined() ? NAN : value.as_boolean() ? 1.0 : 0.0;
  if (value.is_string()) return string_to_number(value.as_string()->view(vm));
  if (value.is_object()) return to_number(vm, TRY(to_primitive(vm, value, Hint::Number)));
  return vm.type_error("Cannot convert a {} value to a number", value.is_symbol() ? "Symbol" : "BigInt");
}

Result<String*> to_string_slowly(Vm& vm, Value value) {
  if (value.is_int32()) return int32_to_string(vm, value.as_int32());
  if (value.is_number()) return number_to_string(vm, value.as_double());
  if (value.is_boolean()) return atom(value.as_boolean() ? Atom::true_ : Atom::false_);
  if (value.is_nullish()) return atom(value.is_null() ? Atom::null : Atom::undefined);
  if (value.is_string()) return value.as_string();
  if (value.is_bigint()) return value.as<BigInt>()->to_string(vm);
  if (value.is_symbol()) return vm.type_error("Cannot convert a Symbol value to a string");
  return to_string(vm, TRY(to_primitive(vm, value, Hint::String)));
}

bool cell_to_boolean(const Cell* cell) {
  if (cell->is<String>()) return !static_cast<const String*>(cell)->empty();
  return !cell->is<BigInt>() || !static_cast<const BigInt*>(cell)->is_zero();
}

int32_t wrap_large_double(double number) {
  return std::isfinite(number) ? static_cast<int32_t>(static_cast<int64_t>(std::fmod(number, 0x1p32))) : 0;
}

Result<double> to_integer_or_infinity(Vm& vm, Value value) {
  if (value.is_int32()) return static_cast<double>(value.as_int32());
  double number = TRY(to_number(vm, value));
  if (std::abs(number) < 0x1p52) return static_cast<double>(static_cast<int64_t>(number));
  return std::isnan(number) ? 0 : number;
}

Result<uint64_t> to_length(Vm& vm, Value value) {
  return static_cast<uint64_t>(std::clamp<double>(TRY(to_integer_or_infinity(vm, value)), 0, kMaxSafeInteger));
}

Result<uint64_t> to_index(Vm& vm, Value value) {
  double index = TRY(to_integer_or_infinity(vm, value));
  if (index < 0 || index > kMaxSafeInteger) return vm.range_error("Invalid index or length: {}", index);
  return static_cast<uint64_t>(index);
}

Result<uint64_t> to_relative_index(Vm& vm, Value value, uint64_t length, uint64_t fallback) {
  if (value.is_undefined()) return fallback;
  auto limit = static_cast<int64_t>(length);
  int64_t index = value.is_int32()
                      ? value.as_int32()
                      : static_cast<int64_t>(std::clamp(TRY(to_integer_or_infinity(vm, value)), -0x1p53, 0x1p53));
  return static_cast<uint64_t>(index < 0 ? std::max<int64_t>(limit + index, 0) : std::min(index, limit));
}

Result<Object*> to_object(Vm& vm, Value value) {
  if (value.is_object()) return value.as_object();
  if (value.is_nullish()) return vm.type_error("Cannot convert undefined or null to object");
  return PrimitiveObject::create(vm, value);
}

Result<PropertyKey> to_property_key(Vm& vm, Value value) {
  if (value.is_string()) return PropertyKey::from_string(vm, value.as_string());
  if (value.is_number()) {
    double number = value.as_number();
    if (number >= 0 && number <= PropertyKey::kMaxIndex && static_cast<uint32_t>(number) == number) {
      return PropertyKey::from_index(static_cast<uint32_t>(number));
    }
    NumberBuffer buffer;
    return vm.key(format_number(number, buffer));
  }
  value = TRY(to_primitive(vm, value, Hint::String));
  if (value.is_symbol()) return PropertyKey(value.as<Symbol>());
  return PropertyKey::from_string(vm, TRY(to_string(vm, value)));
}

}  // namespace retrace
