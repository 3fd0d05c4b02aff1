// What showing, comparing and cloning all ask of an object, whatever a program has done to its prototype.
#pragma once

#include <string>
#include <string_view>

#include "runtime/array_buffer.h"
#include "runtime/vm.h"

namespace retrace::host {

std::string_view builtin_class_name(const Object& object);  // "Map" for a Map, and for an instance of a subclass.
bool inherits_from(Vm& vm, Object* object, const Object* prototype);  // Stops at a proxy.
bool is_error_like(Vm& vm, Object* object);
// The own keys, less the elements of an array, a typed array or a String object, and less their `length`.
Result<void> own_keys_besides_elements(Vm& vm, Object* object, RootedValues& key_words);
// The indexes of a sparse array, in order.
void sparse_indexes(Vm& vm, Array* array, RootedValues& key_words);
Result<Value> builtin_getter(Vm& vm, Intrinsic prototype, std::string_view name, Object* receiver);
std::string regexp_flags(Object* regexp);

struct BufferRange {
  std::span<uint8_t> bytes() const { return {buffer->data + offset, size}; }

  ArrayBuffer* buffer;
  size_t offset, size;
};
Result<BufferRange> range_of(Vm& vm, Object* buffer_or_view);

}  // namespace retrace::host
