#include "builtins/array_like.h"

#include <algorithm>
#include <cstring>

#include "interpreter/mapped_arguments.h"
#include "runtime/elements.h"
#include "runtime/typed_array.h"

namespace retrace {

namespace {

// Whether an element that is not among the dense ones is sure to be absent.
bool is_surely_absent(Vm& vm, const Object* object, uint64_t index) {
  if ((!object->is<Array>() && object->kind != CellKind::Object) || index > PropertyKey::kMaxIndex) return false;
  const Shape* shape = object->shape(vm);
  if (shape->is_sparse() && shape->find(PropertyKey::from_index(static_cast<uint32_t>(index)))) return false;
  return inherits_no_elements(vm, object);
}

Value typed_element(Vm& vm, const Object* object, uint64_t index, Value absent) {
  const auto* view = static_cast<const TypedArray*>(object);
  return index < view->length ? view->get(vm, index) : absent;
}

bool fits_densely(Vm& vm, uint64_t length) {
  return length <= Object::kMaxDenseLength && vm.can_allocate(length * sizeof(Value));
}

void move_dense_elements(Vm& vm, Object* array, size_t from, size_t to, size_t count) {
  if (from == to || count == 0) return;
  std::memmove(array->elements_ + to, array->elements_ + from, count * sizeof(Value));
  note_elements_written(vm, array, to, count);
}

// Whether the elements of a dense array from `start` up to `end` can be moved as memory, though its prototypes may have
// elements too: none of those shows through a hole, or could refuse a store. Takes no longer than moving them would.
bool hides_inherited_elements(Vm& vm, const Object* array, uint64_t start, uint64_t end) {
  auto is_hole = [&](uint64_t index) { return index < array->dense_length() && array->elements_[index].is_empty(); };
  for (Object* link = array->shape(vm)->prototype(); link != nullptr; link = link->shape(vm)->prototype()) {
    if (!may_have_indexes(vm, link)) continue;
    const Shape* shape = link->shape(vm);
    if (is_exotic_about_indexes(shape->object_class())) return false;
    for (uint64_t index = start; index < std::min<uint64_t>(end, link->dense_length()); ++index) {
      if (!link->elements_[index].is_empty() && is_hole(index)) return false;
    }
    if (!shape->has_index_keys()) continue;
    if (shape->slot_count() > end - start) return false;
    for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
      PropertyKey key = shape->key_at(slot);
      if (!key.is_index() || key.as_index() < start || key.as_index() >= end) continue;
      if (array->dense_element(key.as_index()).is_empty()) return false;
    }
  }
  return true;
}

// Of the elements before the range and those after it, the fewer move.
void replace_dense_elements(Vm& vm, Object* array, uint32_t start, uint32_t count, std::span<const Value> items) {
  constexpr uint32_t kShortMove = 32;
  auto added = static_cast<uint32_t>(items.size());
  uint32_t length = array->dense_length(), new_length = length - count + added, tail = length - start - count;
  if (added < count && start < tail) {
    move_dense_elements(vm, array, 0, count - added, start);
    array->drop_first_elements(count - added);
  } else if (added > count && start + kShortMove < tail) {
    add_first_elements(vm, array, added - count);
    move_dense_elements(vm, array, added - count, 0, start);
  } else {
    if (new_length > length) array->set_dense_length(vm, new_length);
    move_dense_elements(vm, array, start + count, start + added, tail);
    if (new_length < length) array->set_dense_length(vm, new_length);
  }
  for (Value item : items) array->set_dense_element(vm, start++, item);
}

}  // namespace

bool has_indexed_prototype(Vm& vm, const Object* object) {
  for (Object* link = object->shape(vm)->prototype(); link != nullptr; link = link->shape(vm)->prototype()) {
    if (may_have_indexes(vm, link)) return true;
  }
  return false;
}

Result<Value> get_element_slowly(Vm& vm, Object* object, uint64_t index) {
  TRY(vm.poll());
  if (object->is<TypedArray>()) return typed_element(vm, object, index, Value::undefined());
  if (is_surely_absent(vm, object, index)) return Value::undefined();
  return object->get(vm, PropertyKey::from_integer(vm, index));
}

Result<Value> find_element_slowly(Vm& vm, Object* object, uint64_t index) {
  TRY(vm.poll());
  if (object->is<TypedArray>()) return typed_element(vm, object, index, Value::empty());
  if (Value argument = peek_mapped_argument(object, index); !argument.is_empty()) return argument;
  if (is_surely_absent(vm, object, index)) return Value::empty();
  PropertyKey key = PropertyKey::from_integer(vm, index);
  if (!TRY(object->has(vm, key))) return Value::empty();
  return object->get(vm, key);
}

Result<void> set_element_slowly(Vm& vm, Object* object, uint64_t index, Value value) {
  TRY(vm.poll());
  if (object->is<TypedArray>()) return static_cast<TypedArray*>(object)->set(vm, index, value);
  if (is_plain_array(vm, object) && index <= PropertyKey::kMaxIndex) return create_element(vm, object, index, value);
  return object->set(vm, PropertyKey::from_integer(vm, index), value);
}

Result<void> create_element_slowly(Vm& vm, Object* object, uint64_t index, Value value) {
  TRY(vm.poll());
  return object->create_data_property(vm, PropertyKey::from_integer(vm, index), value);
}

Result<void> delete_element(Vm& vm, Object* object, uint64_t index) {
  TRY(vm.poll());
  if (peek_element(object, index).is_empty() && is_surely_absent(vm, object, index)) return {};
  TRY(object->remove(vm, PropertyKey::from_integer(vm, index), OnFailure::Throw));
  return {};
}

Result<void> set_length(Vm& vm, Object* object, uint64_t length) {
  if (object->is<Array>() && length == object->dense_length() && !object->shape(vm)->is_sparse()) return {};
  return object->set(vm, Atom::length, Value::integer(static_cast<int64_t>(length)));
}

void note_elements_written(Vm& vm, const Object* object, size_t start, size_t count) {
  if ((object->gc_state & gc::kNeedsBarrier) == 0) return;
  // Tracing the whole object again is the cheaper way, unless it is much longer than what was written.
  if (count > object->dense_length() / 16) return vm.write_barrier(object);
  for (const Value& element : object->elements().subspan(start, count)) write_barrier(vm, object, &element, element);
}

Result<void> move_elements(Vm& vm, Object* object, uint64_t from, uint64_t to, uint64_t count, bool backward) {
  if (is_plain_array(vm, object) && std::max(from, to) + count <= object->dense_length()) {
    move_dense_elements(vm, object, from, to, count);
    return {};
  }
  for (uint64_t moved = 0; moved < count; ++moved) {
    uint64_t offset = backward ? count - 1 - moved : moved;
    TRY(put_element(vm, object, to + offset, TRY(find_element(vm, object, from + offset))));
  }
  return {};
}

Result<void> replace_elements(Vm& vm, Object* object, uint64_t length, uint64_t start, uint64_t count,
                              std::span<const Value> items) {
  uint64_t new_length = length - count + items.size();
  if (is_dense_array(vm, object) && length == object->dense_length() && fits_densely(vm, new_length) &&
      (vm.no_indexed_prototypes->holds() ||
       hides_inherited_elements(vm, object, start, std::max(length, new_length)))) {
    replace_dense_elements(vm, object, static_cast<uint32_t>(start), static_cast<uint32_t>(count), items);
    return {};
  }
  if (new_length != length) {
    TRY(move_elements(vm, object, start + count, start + items.size(), length - start - count, new_length > length));
  }
  for (uint64_t index = length; index > new_length; --index) TRY(delete_element(vm, object, index - 1));
  for (Value item : items) TRY(set_element(vm, object, start++, item));
  return set_length(vm, object, new_length);
}

Result<void> copy_elements(Vm& vm, Object* source, uint64_t from, uint64_t count, Object* target, uint64_t at,
                           Holes holes) {
  if (count == 0) return {};
  bool has_dense_source =
      from + count <= source->dense_length() &&
      (is_plain_array(vm, source) || std::ranges::none_of(source->elements().subspan(from, count), &Value::is_empty));
  if (has_dense_source && is_plain_array(vm, target) && at == target->dense_length() && fits_densely(vm, at + count)) {
    target->set_dense_length(vm, static_cast<uint32_t>(at + count));
    std::span<Value> copies = target->elements().subspan(at);
    std::memcpy(copies.data(), source->elements_ + from, copies.size_bytes());
    if (holes == Holes::ReadThrough) std::ranges::replace(copies, Value::empty(), Value::undefined());
    note_elements_written(vm, target, at, count);
    return {};
  }
  for (uint64_t offset = 0; offset < count; ++offset) {
    Value element =
        TRY(holes == Holes::Keep ? find_element(vm, source, from + offset) : get_element(vm, source, from + offset));
    if (!element.is_empty()) TRY(create_element(vm, target, at + offset, element));
  }
  return {};
}

Array* copy_plain_array(Vm& vm, const Array* array) {
  Array* copy = Array::create(vm, array->elements());
  std::ranges::replace(copy->elements(), Value::empty(), Value::undefined());
  return copy;
}

}  // namespace retrace
