// The steps that the specification's array algorithms are made of. Each is quick for a dense array and right for any
// object, so an algorithm is written once, in the specification's order. The slow paths poll, so loops need not.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/operations.h"
#include "runtime/vm.h"

namespace retrace {

bool has_indexed_prototype(Vm& vm, const Object* object);

// One odd prototype somewhere in a program fires the watchpoint, and must not make every array slow.
inline bool inherits_no_elements(Vm& vm, const Object* object) {
  return vm.no_indexed_prototypes->holds() || !has_indexed_prototype(vm, object);
}

inline bool is_dense_array(Vm& vm, const Object* object) {
  return object->is<Array>() && object->shape(vm)->has_plain_elements();
}

// An array whose elements can be read, written and moved as memory, with no one to notice.
inline bool is_plain_array(Vm& vm, const Object* object) {
  return is_dense_array(vm, object) && inherits_no_elements(vm, object);
}

inline Result<uint64_t> get_length(Vm& vm, Object* object) {
  if (object->is<Array>()) [[likely]]
    return static_cast<Array*>(object)->length();
  return length_of_array_like(vm, object);
}

inline Value peek_element(const Object* object, uint64_t index) {
  return index < object->dense_length() ? object->elements_[index] : Value::empty();
}

Result<Value> get_element_slowly(Vm& vm, Object* object, uint64_t index);
Result<Value> find_element_slowly(Vm& vm, Object* object, uint64_t index);
Result<void> set_element_slowly(Vm& vm, Object* object, uint64_t index, Value value);
Result<void> create_element_slowly(Vm& vm, Object* object, uint64_t index, Value value);

inline Result<Value> get_element(Vm& vm, Object* object, uint64_t index) {
  Value element = peek_element(object, index);
  if (element.is_empty()) [[unlikely]]
    return get_element_slowly(vm, object, index);
  return element;
}

// HasProperty, then Get. Empty if there is no such element.
inline Result<Value> find_element(Vm& vm, Object* object, uint64_t index) {
  Value element = peek_element(object, index);
  if (element.is_empty()) [[unlikely]]
    return find_element_slowly(vm, object, index);
  return element;
}

inline Result<void> set_element(Vm& vm, Object* object, uint64_t index, Value value) {
  if (peek_element(object, index).is_empty()) [[unlikely]]
    return set_element_slowly(vm, object, index, value);
  object->set_dense_element(vm, static_cast<uint32_t>(index), value);
  return {};
}

// CreateDataPropertyOrThrow.
inline Result<void> create_element(Vm& vm, Object* object, uint64_t index, Value value) {
  ElementsHeader& header = object->elements_header();
  if (index >= header.capacity || !is_dense_array(vm, object)) [[unlikely]]
    return create_element_slowly(vm, object, index, value);
  if (index >= header.length) header.length = static_cast<uint32_t>(index) + 1;
  object->set_dense_element(vm, static_cast<uint32_t>(index), value);
  return {};
}

Result<void> delete_element(Vm& vm, Object* object, uint64_t index);
Result<void> set_length(Vm& vm, Object* object, uint64_t length);

// Sets the element, or deletes it if the value is Empty.
inline Result<void> put_element(Vm& vm, Object* object, uint64_t index, Value value) {
  return value.is_empty() ? delete_element(vm, object, index) : set_element(vm, object, index, value);
}

// The write barrier for a range of dense elements that was written as memory.
void note_elements_written(Vm& vm, const Object* object, size_t start, size_t count);

// Moves elements and holes within an object, starting at the range's end if `backward`.
Result<void> move_elements(Vm& vm, Object* object, uint64_t from, uint64_t to, uint64_t count, bool backward);
// Replaces `count` of an object's `length` elements from `start` on, shifts the rest, and sets its length.
Result<void> replace_elements(Vm& vm, Object* object, uint64_t length, uint64_t start, uint64_t count,
                              std::span<const Value> items);

enum class Holes : bool { Keep, ReadThrough };
// Defines `count` elements of the target, from `at` on, as those of the source.
Result<void> copy_elements(Vm& vm, Object* source, uint64_t from, uint64_t count, Object* target, uint64_t at,
                           Holes holes);
// For an array from as_plainly_iterable: a new one with what iterating it would give.
Array* copy_plain_array(Vm& vm, const Array* array);

}  // namespace retrace
