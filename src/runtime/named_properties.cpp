#include "runtime/named_properties.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/elements.h"
#include "runtime/enumeration.h"

namespace retrace {

namespace {

// Makes the overflow storage as large as Shape::is_full expects it to be for that many slots.
void reserve_slots(Vm& vm, Object* object, uint32_t slot_count) {
  const Shape* shape = object->shape(vm);
  if (slot_count <= shape->inline_capacity()) return;
  size_t size = std::bit_ceil(std::max(slot_count - shape->inline_capacity(), 3U) + 1) * sizeof(Value);
  Bytes* old = object->overflow_;
  if (old != nullptr && vm.size_of(old) >= size) return;
  Bytes* storage = Bytes::create(vm, size - sizeof(Bytes));
  if (shape->slot_count() > shape->inline_capacity()) {
    std::memcpy(storage->data(), old->data(), (shape->slot_count() - shape->inline_capacity()) * sizeof(Value));
  }
  object->overflow_ = storage;
  vm.write_barrier(object);
}

}  // namespace

void Object::grow_overflow(Vm& vm) { reserve_slots(vm, this, shape(vm)->slot_count() + 1); }

void Object::make_dictionary(Vm& vm, uint32_t room) {
  Shape* old = settled_shape(vm, this);
  if (old->is_dictionary()) {
    Dictionary::reserve(vm, this, room);
  } else {
    set_shape(vm, old->to_dictionary(vm, old->slot_count() + room));
  }
  if (room > 0) reserve_slots(vm, this, old->slot_count() + room);
}

void Object::become_prototype(Vm& vm) {
  Shape* old = settled_shape(vm, this);
  if (old->is_prototype()) return;
  if (old->is_dictionary()) {
    set_shape(vm, old->with_flags(vm, old->flags | Shape::kPrototype));
  } else {
    make_dictionary(vm);
    shape(vm)->flags |= Shape::kPrototype;
  }
  if (may_have_indexes(vm, this)) vm.no_indexed_prototypes->fire(vm);
}

Object* create_dictionary(Vm& vm) {
  auto* object = make_object<Object>(vm, nullptr);
  object->make_dictionary(vm);
  return object;
}

void add_named(Vm& vm, Object* object, PropertyKey key, Property property) {
  Shape* shape = settled_shape(vm, object);
  if (key.is_index() || !shape->can_transition()) {
    if (!shape->is_dictionary()) object->make_dictionary(vm, 1);
    Dictionary::append(vm, object, key, property);
    return;
  }
  Shape* next = shape->with_property(vm, key, property.attributes);
  if (shape->is_full()) object->grow_overflow(vm);
  object->slot(shape->location_of(shape->slot_count())).set(vm, object, property.value);
  object->set_shape(vm, next);
}

bool copy_plain_properties(Vm& vm, Object* target, Object* source) {
  const Shape* model = source->shape(vm);
  Shape* shape = target->shape(vm);
  if (target->kind != CellKind::Object || shape->flags != 0 || shape->slot_count() > 0) return false;
  if (!shape_lists_keys(source, *model)) return false;
  for (uint32_t slot = 0; slot < model->slot_count(); ++slot) {
    bool is_plain = (model->attributes_at(slot) & (kEnumerable | kAccessor)) == kEnumerable;
    if (!is_plain || !model->key_at(slot).is_name() || !shape->can_transition()) return false;
    shape = shape->with_property(vm, model->key_at(slot), kDefaultAttributes);
  }
  reserve_slots(vm, target, shape->slot_count());
  for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
    target->slot(shape->location_of(slot)).set(vm, target, source->slot(model->location_of(slot)));
  }
  target->set_shape(vm, shape);
  return true;
}

void overwrite_named(Vm& vm, Object* object, PropertyKey key, uint32_t slot, Value value) {
  const Shape* shape = object->shape(vm);
  Field<Value>& field = object->slot(shape->location_of(slot));
  if (shape->is_prototype() && field.get() != value) Dictionary::fire(vm, *shape, key);
  field.set(vm, object, value);
}

void replace_named(Vm& vm, Object* object, PropertyKey key, ShapeEntry entry, Property property) {
  constexpr uint32_t kMaxReplayedKeys = 16;
  if (entry.attributes != property.attributes) {
    const Shape* shape = object->shape(vm);
    if (!shape->is_dictionary() && shape->slot_count() <= kMaxReplayedKeys) {
      object->set_shape(vm, replay_shape(vm, *shape, shape->prototype(), [&](uint32_t slot) {
                          return slot == entry.slot ? property.attributes : shape->attributes_at(slot);
                        }));
    } else {
      object->make_dictionary(vm);
      Dictionary::set_attributes(vm, object, entry.slot, property.attributes);
    }
  }
  overwrite_named(vm, object, key, entry.slot, property.value);
}

void remove_named(Vm& vm, Object* object, uint32_t slot) {
  const Shape* shape = object->shape(vm);
  if (Shape* previous = shape->without_last_property(); previous != nullptr && previous->slot_count() == slot) {
    object->slot(shape->location_of(slot)).initialize(Value::empty());
    object->set_shape(vm, previous);
    return;
  }
  if (!shape->is_dictionary()) object->make_dictionary(vm);
  Dictionary::remove(vm, object, slot);
}

void restrict_named(Vm& vm, Object* object, Attributes removed) {
  const Shape* shape = settled_shape(vm, object);
  auto restricted = [&](uint32_t slot) -> Attributes {
    Attributes attributes = shape->attributes_at(slot);
    return (attributes & removed) == 0 || shape->key_at(slot).is_private() ? attributes : attributes & ~removed;
  };
  if (!shape->is_dictionary()) {
    object->set_shape(vm, replay_shape(vm, *shape, shape->prototype(), restricted));
    return;
  }
  for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
    if (restricted(slot) != shape->attributes_at(slot)) Dictionary::set_attributes(vm, object, slot, restricted(slot));
  }
}

}  // namespace retrace
