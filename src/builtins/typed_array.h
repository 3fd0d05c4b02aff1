// The ways of making and filling a typed array that its constructors and its methods share.
#pragma once

#include <optional>

#include "builtins/spec.h"
#include "runtime/typed_array.h"

namespace retrace {

const char* constructor_name(ElementType type);

// ValidateTypedArray.
Result<TypedArray*> require_typed_array(Vm& vm, Value value);
Result<void> require_same_content(Vm& vm, ElementType one, ElementType other);  // Both numbers, or both BigInts.

// InitializeTypedArrayFromArrayBuffer, once the arguments are numbers.
Result<TypedArray*> create_view(Vm& vm, ElementType type, ArrayBuffer* buffer, uint64_t byte_offset,
                                std::optional<uint64_t> length, Object* prototype = nullptr);
// A new array with the same elements, converted.
Result<TypedArray*> copy_typed_array(Vm& vm, const TypedArray* source, ElementType type, Object* prototype = nullptr);
// TypedArrayCreateFromCtor.
Result<TypedArray*> construct_typed_array(Vm& vm, Value constructor, std::span<const Value> arguments);

// Sets `count` elements from `at` on to those of any object.
Result<void> set_from_array_like(Vm& vm, TypedArray* target, size_t at, Object* source, uint64_t count);

// Base64 and hex.
extern const PropertySpec kUint8ArrayFunctions[2];
extern const PropertySpec kUint8ArrayMethods[4];

}  // namespace retrace
