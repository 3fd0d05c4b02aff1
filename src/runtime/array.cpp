// https://tc39.es/ecma262/#sec-array-exotic-objects
#include <algorithm>

#include "runtime/characters.h"
#include "runtime/conversions.h"
#include "runtime/elements.h"
#include "runtime/named_properties.h"

namespace retrace {

namespace {

bool is_length(PropertyKey key) { return key == Atom::length; }
bool has_writable_length(const Object* array) { return (array->flags & kArrayLengthIsReadOnly) == 0; }

Property length_property(const Array* array) {
  return {Value::integer(array->length()), has_writable_length(array) ? kWritable : kFrozen};
}

// Deletes from the end, and gives the length that is left: more than was asked for if an element refuses to go.
uint32_t truncate_sparse(Vm& vm, Array* array, uint32_t length) {
  const Shape* shape = array->shape(vm);
  if (!shape->has_index_keys()) return length;
  if (array->length() - length <= shape->slot_count()) {
    uint32_t left = array->length();
    while (left > length && array->ordinary_remove(vm, PropertyKey::from_index(left - 1))) --left;
    return left;
  }
  for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
    PropertyKey key = shape->key_at(slot);
    if (key.is_index() && (shape->attributes_at(slot) & kConfigurable) == 0)
      length = std::max(length, key.as_index() + 1);
  }
  Dictionary::remove_indexes_from(vm, array, length);
  return length;
}

bool resize(Vm& vm, Array* array, uint32_t length) {
  if (!array->shape(vm)->is_sparse()) {
    if (length <= array->elements_header().capacity || is_dense_length(vm, length)) {
      array->set_dense_length(vm, length);
      return true;
    }
    make_sparse(vm, array);
  }
  uint32_t reached = length < array->length() ? truncate_sparse(vm, array, length) : length;
  array->sparse_length_ = reached;
  if (reached == 0) make_dense_if_worthwhile(vm, array);
  return reached == length;
}

// https://tc39.es/ecma262/#sec-arraysetlength
Result<bool> define_length(Vm& vm, Array* array, PropertyDescriptor descriptor) {
  if (!descriptor.value.is_empty()) {
    uint32_t length = TRY(to_uint32(vm, descriptor.value));
    if (length != TRY(to_number(vm, descriptor.value))) return vm.range_error("Invalid array length");
    descriptor.value = Value::integer(length);
  }
  Property merged = merge_descriptor(vm, length_property(array), true, descriptor);
  if (!merged) return false;
  bool is_resized = resize(vm, array, static_cast<uint32_t>(merged.value.as_number()));
  if (!merged.is_writable()) {
    make_sparse(vm, array);
    array->flags |= kArrayLengthIsReadOnly;
  }
  return is_resized;
}

Result<Property> array_get_own(Vm& vm, Object* array, PropertyKey key) {
  return is_length(key) ? length_property(static_cast<Array*>(array)) : array->ordinary_get_own(vm, key);
}

Result<bool> array_define_own(Vm& vm, Object* object, PropertyKey key, const PropertyDescriptor& descriptor) {
  auto* array = static_cast<Array*>(object);
  if (is_length(key)) return define_length(vm, array, descriptor);
  if (key.as_index() >= array->length() && !has_writable_length(array)) return false;
  return array->ordinary_define_own(vm, key, descriptor);
}

Result<bool> array_remove(Vm& vm, Object* array, PropertyKey key) {
  return !is_length(key) && array->ordinary_remove(vm, key);
}

Result<void> array_own_keys(Vm& vm, Object* array, RootedValues& key_words) {
  own_keys_with_length(vm, array, key_words);
  return {};
}

constexpr uint32_t kMaxEmbeddedCapacity = 11;

// One cell is quicker than two to allocate, to read and to mark.
[[gnu::always_inline]] inline Array* create_with_embedded_elements(Vm& vm, uint32_t capacity) {
  const Shape* shape = vm.realm->shape_for(vm, kClassOf<Array>, Intrinsic::ArrayPrototype);
  ASSERT(shape->object_size() == sizeof(Array));
  capacity |= 1;  // This fills the last granule.
  auto* array = make_cell<Array>(vm, sizeof(ElementsHeader) + capacity * sizeof(Value));
  auto* header = reinterpret_cast<ElementsHeader*>(array + 1);
  header->capacity = capacity;
  array->shape_id = shape->id();
  array->elements_ = reinterpret_cast<Value*>(header + 1);
  return array;
}

}  // namespace

constexpr ExoticMethods kArrayMethods{.get_own = array_get_own,
                                      .define_own = array_define_own,
                                      .remove = array_remove,
                                      .own_keys = array_own_keys,
                                      .intercepts = is_length};

Array* Array::create(Vm& vm, uint32_t capacity) {
  if (capacity - 1 < kMaxEmbeddedCapacity) return create_with_embedded_elements(vm, capacity);
  auto* array = vm.make<Array>(Intrinsic::ArrayPrototype);
  if (capacity > 0) allocate_elements(vm, array, std::min(capacity, kMaxDenseLength));
  return array;
}

Array* Array::create(Vm& vm, std::span<const Value> values) {
  CHECK(values.size() <= kMaxDenseLength);
  Array* array = create(vm, static_cast<uint32_t>(values.size()));
  if (values.empty()) return array;
  copy_bytes(array->elements_, values.data(), values.size_bytes());
  array->elements_header().length = static_cast<uint32_t>(values.size());
  return array;
}

Result<Array*> Array::create_with_length(Vm& vm, uint64_t length, Object* prototype) {
  if (length > UINT32_MAX) return vm.range_error("Invalid array length");
  Array* array = prototype != nullptr ? make_object<Array>(vm, prototype)
                                      : create(vm, length <= kMaxEmbeddedCapacity ? static_cast<uint32_t>(length) : 0);
  resize(vm, array, static_cast<uint32_t>(length));
  return array;
}

void Array::push(Vm& vm, Value value) {
  uint32_t index = length();
  if (index < elements_header().capacity) [[likely]] {
    elements_header().length = index + 1;
    set_dense_element(vm, index, value);
  } else if (value.is_empty()) {
    resize(vm, this, index + 1);
  } else if (index < kMaxDenseLength && shape(vm)->has_plain_elements()) {
    set_dense_length(vm, index + 1);
    set_dense_element(vm, index, value);
  } else {
    add_element(vm, this, index, {value, kDefaultAttributes});
  }
}

}  // namespace retrace
