// Buffers and the views on them. A view caches its data pointer and its length, and its buffer refreshes them when it
// is detached or resized, so an access is one bounds check in every tier.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/object.h"

namespace retrace {

enum class ElementType : uint8_t {
  Int8,
  Uint8,
  Uint8Clamped,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Float16,
  Float32,
  Float64,
  BigInt64,
  BigUint64,
};

struct ArrayBuffer;

extern const ExoticMethods kTypedArrayMethods;

// Each element type has an ObjectClass of its own, so a shape tells the type.
struct TypedArray : CellOf<CellKind::TypedArray, Object> {
  static ElementType type_of(const Shape& shape);

  Value get(Vm& vm, size_t index) const;                // The index is below `length`.
  Result<void> set(Vm& vm, size_t index, Value value);  // Converts, then stores if the index is still in bounds.

  uint8_t* data;  // Outside the heap.
  size_t length;  // In elements; zero while detached or out of bounds.
  Field<ArrayBuffer*> buffer;
  ElementType type;
};

}  // namespace retrace
