// Numbers and BigInts to and from the bytes of a buffer, in the machine's byte order and at any alignment.
#pragma once

#include <cmath>
#include <cstring>

#include "runtime/bigint.h"
#include "runtime/conversions.h"
#include "runtime/typed_array.h"

namespace retrace {

template <typename T>
T load_raw(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

template <typename T>
void store_raw(void* address, T value) {
  std::memcpy(address, &value, sizeof(T));
}

// https://tc39.es/ecma262/#sec-rawbytestonumeric
[[gnu::always_inline]] inline Value load_element(Vm& vm, ElementType type, const void* address) {
  switch (type) {
    case ElementType::Int8:
      return Value::int32(load_raw<int8_t>(address));
    case ElementType::Uint8:
    case ElementType::Uint8Clamped:
      return Value::int32(load_raw<uint8_t>(address));
    case ElementType::Int16:
      return Value::int32(load_raw<int16_t>(address));
    case ElementType::Uint16:
      return Value::int32(load_raw<uint16_t>(address));
    case ElementType::Int32:
      return Value::int32(load_raw<int32_t>(address));
    case ElementType::Uint32:
      return Value::integer(load_raw<uint32_t>(address));
    case ElementType::Float16:
      return Value::number(static_cast<double>(load_raw<_Float16>(address)));
    case ElementType::Float32:
      return Value::number(load_raw<float>(address));
    case ElementType::Float64:
      return Value::number(load_raw<double>(address));
    case ElementType::BigInt64:
      return BigInt::from_int64(vm, load_raw<int64_t>(address));
    case ElementType::BigUint64:
      return BigInt::from_uint64(vm, load_raw<uint64_t>(address));
  }
  UNREACHABLE();
}

// ToBigInt or ToNumber, whichever the type needs.
inline Result<Value> to_element_value(Vm& vm, ElementType type, Value value) {
  if (holds_bigints(type)) return to_bigint(vm, value);
  if (value.is_number()) [[likely]]
    return value;
  return Value::number(TRY(to_number_slowly(vm, value)));
}

// https://tc39.es/ecma262/#sec-touint8clamp
inline uint8_t clamp_to_uint8(double number) {
  return number > 0 ? static_cast<uint8_t>(number < 255 ? std::rint(number) : 255) : 0;
}

// https://tc39.es/ecma262/#sec-numerictorawbytes. The value comes from to_element_value.
[[gnu::always_inline]] inline void store_element(ElementType type, void* address, Value value) {
  auto wrapped = [&] { return value.is_int32() ? value.as_int32() : double_to_int32(value.as_double()); };
  switch (type) {
    case ElementType::Int8:
    case ElementType::Uint8:
      return store_raw(address, static_cast<uint8_t>(wrapped()));
    case ElementType::Uint8Clamped:
      return store_raw(address, clamp_to_uint8(value.as_number()));
    case ElementType::Int16:
    case ElementType::Uint16:
      return store_raw(address, static_cast<uint16_t>(wrapped()));
    case ElementType::Int32:
    case ElementType::Uint32:
      return store_raw(address, wrapped());
    case ElementType::Float16:
      return store_raw(address, static_cast<_Float16>(value.as_number()));
    case ElementType::Float32:
      return store_raw(address, static_cast<float>(value.as_number()));
    case ElementType::Float64:
      return store_raw(address, value.as_number());
    case ElementType::BigInt64:
    case ElementType::BigUint64:
      return store_raw(address, value.as<BigInt>()->low_bits());
  }
}

}  // namespace retrace
