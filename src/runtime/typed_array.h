// Buffers and the views on them. A view caches its data pointer and its length, and its buffer refreshes them when it
// is detached or resized, so an access is one bounds check in every tier.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/intrinsics.h"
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

inline constexpr size_t kElementTypeCount = 12;

constexpr int element_shift(ElementType type) {
  constexpr uint8_t kShifts[]{0, 0, 0, 1, 1, 2, 2, 1, 2, 3, 3, 3};
  return kShifts[static_cast<size_t>(type)];
}
constexpr size_t element_size(ElementType type) { return size_t{1} << element_shift(type); }
constexpr bool holds_bigints(ElementType type) { return type >= ElementType::BigInt64; }
constexpr bool holds_floats(ElementType type) { return type >= ElementType::Float16 && type <= ElementType::Float64; }

constexpr Intrinsic constructor_of(ElementType type) {
  return static_cast<Intrinsic>(static_cast<int>(Intrinsic::Int8Array) + 2 * static_cast<int>(type));
}
constexpr Intrinsic prototype_of(ElementType type) {
  return static_cast<Intrinsic>(static_cast<int>(constructor_of(type)) + 1);
}
static_assert(prototype_of(ElementType::BigUint64) == Intrinsic::BigUint64ArrayPrototype);

struct ArrayBuffer;

extern const ExoticMethods kTypedArrayMethods;

// Each element type has an ObjectClass of its own, so a shape tells the type.
struct TypedArray : CellOf<CellKind::TypedArray, Object> {
  static constexpr size_t kTracksBuffer = SIZE_MAX;

  static ElementType type_of(const Shape& shape);
  static Shape* plain_shape(Vm& vm, ElementType type);  // With the type's own prototype, in the current realm.
  // A null prototype is the type's own. The first makes a zeroed buffer; for the second the range must fit the buffer.
  static Result<TypedArray*> create(Vm& vm, ElementType type, uint64_t length, Object* prototype = nullptr);
  static TypedArray* create(Vm& vm, ElementType type, ArrayBuffer* buffer, size_t byte_offset, size_t declared_length,
                            Object* prototype = nullptr);

  Value get(Vm& vm, size_t index) const;                // The index is below `length`.
  Result<void> set(Vm& vm, size_t index, Value value);  // Converts, then stores if the index is still in bounds.

  std::span<uint8_t> bytes() const { return {data, length << element_shift(type)}; }
  uint8_t* address_of(size_t index) const { return data + (index << element_shift(type)); }
  bool is_out_of_bounds() const;  // Or detached.
  Result<void> require_in_bounds(Vm& vm) const;
  void refresh();  // Recomputes `data` and `length`.

  uint8_t* data;  // Outside the heap.
  size_t length;  // In elements; zero while detached or out of bounds.
  Field<ArrayBuffer*> buffer;
  ElementType type;
  size_t byte_offset;
  size_t declared_length;  // Or kTracksBuffer.
};

}  // namespace retrace
