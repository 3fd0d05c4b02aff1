#include "runtime/elements.h"

#include <algorithm>

#include "runtime/named_properties.h"

namespace retrace {

alignas(Value) const ElementsHeader kNoElements{0, 0};

namespace {

constexpr size_t kStorageOverhead = sizeof(Bytes) + sizeof(ElementsHeader);

constexpr uint32_t kMaxPreallocatedLength = 1U << 25;
// How many slots per element make an object sparse, and dense again. The gap keeps it from going back and forth.
constexpr uint64_t kSparseRatio = 32, kDenseRatio = 12;

uint32_t count_dense_elements(const Object* object) {
  return static_cast<uint32_t>(
      std::ranges::count_if(object->elements(), [](Value value) { return !value.is_empty(); }));
}

bool fits_densely(const Object* object, uint32_t index) {
  if (index < std::max(object->elements_header().capacity, kAlwaysDenseLength)) return true;
  if (index >= Object::kMaxDenseLength) return false;
  // The storage must grow anyway, so counting does not add to the complexity.
  return index == object->dense_length() || (count_dense_elements(object) + uint64_t{1}) * kSparseRatio > index;
}

// Free words before the header are counted by an int32 in the last of them. Nothing else that can lie there is one.
uint32_t front_room(const Object* object) {
  Value before = object->elements_[-2];
  return before.is_int32() ? before.as_int32() : 0;
}

// The header follows the first element, which stays within the storage.
void move_first_element(Object* object, int32_t distance) {
  ElementsHeader header = object->elements_header();
  int32_t room = static_cast<int32_t>(front_room(object)) + distance;
  object->elements_ += distance;
  object->elements_header() = {header.length - distance, header.capacity - distance};
  if (room > 0) object->elements_[-2] = Value::int32(room);
}

}  // namespace

bool is_exotic_about_indexes(const ObjectClass& object_class) {
  switch (object_class.kind) {
    case CellKind::Global:
    case CellKind::MappedArguments:
    case CellKind::ModuleNamespace:
    case CellKind::Proxy:
    case CellKind::StringObject:
    case CellKind::TypedArray:
      return true;
    case CellKind::HostObject:
      return object_class.exotic != nullptr;
    default:
      return false;
  }
}

bool may_have_indexes(Vm& vm, Object* object) {
  const Shape* shape = object->shape(vm);
  if (object->dense_length() > 0 || shape->has_index_keys()) return true;
  if (object->kind == CellKind::StringObject)
    return !static_cast<PrimitiveObject*>(object)->primitive.as_string()->empty();
  return is_exotic_about_indexes(shape->object_class());
}

bool is_dense_length(const gc::Heap& heap, uint32_t length) {
  return length <= kMaxPreallocatedLength && heap.can_allocate(size_t{length} * sizeof(Value) * 2);
}

void allocate_elements(Vm& vm, Object* object, uint32_t capacity) {
  size_t size = gc::Heap::usable_size(kStorageOverhead + capacity * sizeof(Value));
  auto* header = Bytes::create(vm, size - sizeof(Bytes))->data<ElementsHeader>();
  header->capacity =
      std::min(static_cast<uint32_t>((size - kStorageOverhead) / sizeof(Value)), Object::kMaxDenseLength);
  object->elements_ = reinterpret_cast<Value*>(header + 1);
  vm.write_barrier(object);
}

void Object::reserve_elements(Vm& vm, uint32_t capacity) {
  constexpr uint32_t kMinCapacity = 4, kMaxDoubledCapacity = 1U << 20;
  uint32_t old_capacity = elements_header().capacity;
  if (capacity <= old_capacity) return;
  CHECK(capacity <= kMaxDenseLength);
  uint32_t grown = old_capacity + (old_capacity < kMaxDoubledCapacity ? old_capacity : old_capacity / 2);
  std::span<const Value> old = elements();
  allocate_elements(vm, this, std::min(std::max({capacity, grown, kMinCapacity}), kMaxDenseLength));
  std::ranges::copy(old, elements_);
  elements_header().length = static_cast<uint32_t>(old.size());
}

void Object::set_dense_length(Vm& vm, uint32_t length) {
  uint32_t old_length = dense_length();
  if (length == old_length) return;
  if (length > old_length) {
    reserve_elements(vm, length);
  } else {
    std::fill(elements_ + length, elements_ + old_length, Value::empty());
  }
  elements_header().length = length;
}

void Object::drop_first_elements(uint32_t count) {
  ASSERT(count <= dense_length());
  if (count > 0) move_first_element(this, static_cast<int32_t>(count));
}

void add_first_elements(Vm& vm, Object* object, uint32_t count) {
  ElementsHeader old = object->elements_header();
  if (old.capacity > 0 && count <= front_room(object)) {
    move_first_element(object, -static_cast<int32_t>(count));
    std::fill_n(object->elements_, count, Value::empty());
    return;
  }
  // The room at the back is kept, so that adding at both ends in turn does not copy each time.
  uint32_t length = old.length + count;
  uint32_t spare = std::min(length, Object::kMaxDenseLength - length) / 2;
  std::span<const Value> elements = object->elements();
  allocate_elements(vm, object, spare + length + std::min(spare, old.capacity - old.length));
  object->elements_header().length = spare + length;
  object->drop_first_elements(spare);
  std::ranges::copy(elements, object->elements_ + count);
}

void own_keys_with_length(Vm& vm, Object* object, RootedValues& key_words) {
  auto first = static_cast<ptrdiff_t>(key_words.size());
  object->ordinary_own_keys(vm, key_words);
  auto names =
      std::partition_point(key_words.begin() + first, key_words.end(), [](Value word) { return word.is_int32(); });
  key_words.insert(names, atom(Atom::length));
}

void add_element(Vm& vm, Object* object, uint32_t index, Property property) {
  const Shape* shape = object->shape(vm);
  if (shape->is_prototype()) vm.no_indexed_prototypes->fire(vm);
  if (!shape->is_sparse()) {
    if (property.attributes == kDefaultAttributes && fits_densely(object, index)) {
      if (index >= object->dense_length()) object->set_dense_length(vm, index + 1);
      object->set_dense_element(vm, index, property.value);
      return;
    }
    make_sparse(vm, object);
  }
  add_named(vm, object, PropertyKey::from_index(index), property);
  if (object->is<Array>()) {
    auto* array = static_cast<Array*>(object);
    array->sparse_length_ = std::max(array->sparse_length_, index + 1);
  }
  // The table is about to be copied, which pays for a look at all of it.
  if (Dictionary::table(*object->shape(vm)).is_full()) make_dense_if_worthwhile(vm, object);
}

void make_sparse(Vm& vm, Object* object, uint16_t shape_flags) {
  std::span<const Value> elements = object->elements();
  uint32_t count = count_dense_elements(object);
  if (count > 0) object->make_dictionary(vm, count);
  Shape* shape = settled_shape(vm, object);
  object->set_shape(vm, shape->with_flags(vm, shape->flags | Shape::kSparse | shape_flags));
  for (uint32_t index = 0; index < elements.size(); ++index) {
    if (elements[index].is_empty()) continue;
    Dictionary::append(vm, object, PropertyKey::from_index(index), {elements[index], kDefaultAttributes});
  }
  if (object->is<Array>()) static_cast<Array*>(object)->sparse_length_ |= object->dense_length();
  object->elements_ = reinterpret_cast<Value*>(const_cast<ElementsHeader*>(&kNoElements + 1));
}

void make_dense_if_worthwhile(Vm& vm, Object* object) {
  Shape* shape = object->shape(vm);
  if (!shape->is_sparse() || !shape->is_dictionary() || !shape->is_extensible()) return;
  if (is_exotic_about_indexes(shape->object_class())) return;
  Array* array = Value(object).as_if<Array>();
  if (array != nullptr && (array->flags & kArrayLengthIsReadOnly) != 0) return;

  uint32_t length = array != nullptr ? array->length() : 0;
  for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
    if (!shape->key_at(slot).is_index()) continue;
    if (shape->attributes_at(slot) != kDefaultAttributes) return;
    length = std::max(length, shape->key_at(slot).as_index() + 1);
  }
  if (length > Object::kMaxDenseLength || length > Dictionary::table(*shape).index_key_count() * kDenseRatio) return;

  object->set_dense_length(vm, length);
  for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
    PropertyKey key = shape->key_at(slot);
    if (key.is_index()) object->set_dense_element(vm, key.as_index(), object->slot(shape->location_of(slot)));
  }
  if (array != nullptr) array->sparse_length_ = 0;
  Dictionary::remove_indexes_from(vm, object, 0);
  // Sharing a shape again lets the caches of inherited methods, such as `push`, work.
  shape = object->shape(vm);
  bool is_bare = Dictionary::table(*shape).tombstone_count() == shape->slot_count() && !shape->is_prototype();
  object->set_shape(vm, is_bare ? Shape::root(vm, shape->object_class(), shape->prototype(), shape->inline_capacity())
                                : shape->with_flags(vm, shape->flags & ~Shape::kSparse));
}

}  // namespace retrace
